import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee import limits
from referee.errors import BadInput, TooLarge
from referee.games.seats import JUDGE, A, B
from referee.match import views
from referee.v1.dispute_pb2 import RULING_KIND_NO_ACTION, Call, Ruling
from referee.v1.log_pb2 import ROLE_ORGANISER, ROLE_PLAYER, ROLE_REFEREE, Command
from referee.v1.match_pb2 import Outage, TimeControl
from referee_replay.situations import situation
from referee_replay.transcripts.checking import check_transcript
from referee_replay.transcripts.writing import write_transcript
from tests.support.matches import LocalMatch, match_request

CLEAN = (
    "# a Rush\ngame: bash-and-smash\noption: max_rounds=3\na: hit 6\nb: hit 4\na: hit 1  # low\nb: hit 2\n"
)
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}


def final_view(text):
    checked = check_transcript(text)
    assert checked.refusal is None
    return views.view(checked.history.latest, JUDGE)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        CLEAN.translate(FULL_WIDTH),
        CLEAN.replace(": ", " :\t ").replace("\n", "  \n\n  "),
        CLEAN.replace("hit ", "hit").replace(": ", ":").replace("=", " = "),
    ],
)
def test_a_transcript_reads_the_same_however_it_was_typed(text):
    assert final_view(text) == final_view(CLEAN)
    assert final_view(text).bash_and_smash.rounds[0].score_a == 4


def test_the_first_illegal_line_is_named_with_the_table_before_it():
    history, refusal, line = check_transcript(CLEAN.replace("a: hit 1", "a: parry 1") + "a: hit 99\n")
    assert (line, refusal.rule, history.latest.seq) == (6, "BS-8", 3)


def test_every_unreadable_line_is_reported_at_once():
    text = "game: bash-and-smash\nc: hit 1\na: jump\nhit 3\noptoin: x=1\n"
    text += "seed: xyz\ngame: chess\nclock: c\njudge: shrug"
    with pytest.raises(BadInput) as caught:
        check_transcript(text)
    assert [problem.line for problem in caught.value.problems] == list(range(2, 10))
    assert "Did you mean 'option'?" in caught.value.problems[3].message


@pytest.mark.parametrize(
    ("text", "cause"), [("", "names the game"), ("game: bash-and-smash\noption: x=1", "Unknown option 'x'")]
)
def test_a_bad_header_names_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        check_transcript(text)


def test_an_endless_transcript_is_refused():
    with pytest.raises(TooLarge):
        check_transcript("game: bash-and-smash\n" + "judge: note\n" * (limits.RECORDS_PER_MATCH + 1))


@given(
    st.text(min_size=1, max_size=30).filter(str.strip)
    | st.sampled_from(['"Ann"', "A # B", "#1", " x", "a\nb: concede"])
)
def test_any_name_survives_a_transcript(name):
    history = LocalMatch(match_request(names=(name, "Bo"))).history
    text = write_transcript(history, 1)
    assert final_view(text).names[0] == name
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("control", "line"), [({"move_seconds": 1}, "clock: b"), ({"match_seconds": 1}, "clock: match")]
)
def test_a_clock_that_ran_out_is_written_down(control, line):
    match = LocalMatch(match_request(time_control=TimeControl(**control))).play("a: hit 6")
    match.now += 1000
    match.submit(Command(role=ROLE_REFEREE, check_clocks=Command.CheckClocks()))
    text = write_transcript(match.history, 3)
    checked = check_transcript(text).history.latest
    assert line in text.splitlines()
    assert (checked.play, checked.result) == (match.state.play, match.state.result)


_WORDS = [
    "a",
    "b",
    "judge",
    "clock",
    "game",
    "stop",
    "deck a",
    "cards",
    "name b",
    "option",
    "seed",
    "|",
    '"',
    "#",
]
_WORDS += [
    "hit",
    "parry",
    "concede",
    "match",
    "both",
    "round-loss",
    "correct-result",
    "warning",
    "pause",
    "resume",
]
_WORDS += ["ready", "first", "keep", "pass", "play", "01-001", "1", "6", "2-1", "=", "\\ud800", "\0"]
_LINES = st.builds(
    "{}: {}".format,
    st.sampled_from(_WORDS[:4] * 4 + _WORDS),
    st.lists(st.sampled_from(_WORDS), max_size=3).map(" ".join),
)


@settings(max_examples=400)
@given(st.sampled_from(["bash-and-smash", "precious-memories"]), st.lists(_LINES | st.text(), max_size=4))
def test_any_text_is_judged_or_a_clear_error(game, lines):
    try:
        checked = check_transcript("\n".join([f"game: {game}", *lines]))
    except BadInput as error:
        assert str(error).encode()
    else:
        assert (checked.refusal is None) == (checked.line == 0)


def test_time_taken_leaves_out_calls_and_outages():
    match = LocalMatch(match_request(time_control=TimeControl(move_seconds=600)))
    steps = [
        (2, match.command(A, "hit 6")),
        (3, Command(role=ROLE_PLAYER, seat=B, call=Call())),
        (100, Command(role=ROLE_ORGANISER, ruling=Ruling(kind=RULING_KIND_NO_ACTION, reason="Fine"))),
        (
            54,
            Command(role=ROLE_REFEREE, outage=Outage(from_ms=match.now + 106_000, to_ms=match.now + 156_000)),
        ),
        (1, match.command(B, "parry 2")),
    ]
    for seconds, command in steps:
        match.now += 1000 * seconds
        match.submit(command)
    waiting, acting = (situation(match.history, 6, seat) for seat in (A, B))
    assert (acting.action, acting.deciding_ms, len(acting.view.prompt.legal)) == ("parry 2", 10_000, 20)
    assert not acting.view.bash_and_smash.players[0].HasField("choice")
    assert (waiting.action, waiting.deciding_ms) == ("", None)
