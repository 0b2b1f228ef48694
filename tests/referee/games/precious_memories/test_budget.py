"""Costly cards, long chains and loops."""

import subprocess
import sys
from random import Random
from textwrap import dedent

import pytest

from referee.errors import BadInput, Refusal
from referee.games import steps
from referee.games.precious_memories.messages import Event, Question
from referee.games.precious_memories.rules import budget, loops
from referee.games.seats import JUDGE, NOBODY, A, B, eyes_of, letter
from referee.match import views
from referee.match.kind import MATCH
from referee.match.narration import narrate
from referee.match.rulings import KIND_BY_WORD
from referee.match.versions import Versions
from referee.v1.dispute_pb2 import Call, Ruling
from referee.v1.log_pb2 import ROLE_PLAYER, Command, Record
from referee.v1.match_pb2 import STATUS_PAUSED, STATUS_PLAYING, TimeControl
from referee_replay import verify_evidence
from referee_replay.transcripts.checking import check_transcript
from referee_replay.transcripts.writing import write_transcript
from tests.referee.games.precious_memories.kit import new_match
from tests.referee.games.precious_memories.scenes import GAME, HEADER
from tests.support.matches import LocalMatch, match_request

GROWS = "Every time this is rested, ready this. All characters get +1/+1, get +1/+1. Rest this."
CIRCLES = "Every time this is rested, ready this, then rest this."
COUNTS = "Every time a character is rested, this gets +10/+0."


class Table(LocalMatch):
    """Ann has a character with each of these texts, and is about to rest them all."""

    def __init__(self, *texts, under=None, in_hand="", **fields):
        texts = [*texts, in_hand, *[""] * 14]
        cards = HEADER + "X,01-001,Draw,event,red,0,1,,,,[Main/own]: Draw 20 cards.\n"
        cards += "X,01-002,Go,event,red,0,1,,,,[Main/own]: Rest all your characters.\n"
        ids = [f"X/01-{number:03}" for number in range(1, len(texts) + 3)]
        for card, text in zip(ids[2:], texts, strict=True):
            cards += f'X,{card[2:]},C{card[-2:]},character,red,0,1,10,10,,"{text}"\n'
        deck = "".join(f"1 {card}\n" for card in (ids[:-14] + ids[-14:] * 4 + ids[:1] * 3)[:60])
        options = {"shuffle": "false", "first": "a"}
        request = match_request(
            "precious-memories", decks=(deck, deck), cards=cards, options=options, **fields
        )
        super().__init__(request, under=under)
        self.play("a: keep", "b: keep", "a: play 01-001", "b: pass", "b: pass")
        for card in ids[2:-15]:
            self.play(f"a: play {card} to support", "b: pass", "b: pass")

    def go(self):
        self.play("a: play 01-002", "b: pass")
        while "option 1" in self.legal(A):
            self.play("a: option 1")
        return self

    def judge(self, word, **fields):
        self.rule(Ruling(kind=KIND_BY_WORD[word], reason="So", **fields))
        return self

    def told(self, viewer):
        return [(one.text, one.rule) for one in narrate(self.history.update_at(self.state.seq, viewer))]


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(budget, "TO_DECIDE", 8_000)


def test_ref_16_an_action_past_its_budget_calls_a_judge_who_has_ways_out(small_budget):
    table = Table(GROWS, "", time_control=TimeControl(move_seconds=60)).go()
    stopped, before = table.state, table.history.states[-2]
    assert (stopped.status, stopped.deadline, stopped.play) == (STATUS_PAUSED, None, before.play)
    assert ("calls" in MATCH.scores(stopped), stopped.disputes.called) == (True, ())
    [(own, rule)], [(opposing, _)] = table.told(JUDGE), table.told(eyes_of(A))
    assert (rule, "“pass”" in own, "pass" in opposing, "not carried out" in opposing) == (
        "REF-16",
        True,
        False,
        True,
    )
    assert table.refusal(B, "pass").rule == "REF-4"
    with pytest.raises(BadInput, match="Only the referee"):
        table.submit(Command(role=ROLE_PLAYER, seat=A, call=Call(over_budget=True)))

    assert table.judge("resume").state.status == STATUS_PLAYING
    table.play("b: pass")
    for word, fields in (("resume", {}), ("repair", {"seat": A, "sentences": "Rest all your characters."})):
        with pytest.raises(Refusal) as refused:
            table.judge(word, **fields)
        assert refused.value.rule == "REF-16"
    table.judge("rewind", to_seq=before.seq - 1).go()
    table.judge("repair", seat=A, card="01-003", sentences="Discard this.").play("b: pass")
    assert [one.rested for one in table.state.play.side(A).field] == [True]

    verified = verify_evidence(table.evidence())
    assert (verified.problem, [one.code for one in verified.caveats].count("over_budget")) == ("", 3)
    transcript = write_transcript(table.history, table.state.seq)
    checked = check_transcript(transcript)
    assert (checked.refusal, checked.history.latest.play.sides) == (None, table.state.play.sides)
    assert "not carried out" in transcript


def test_ref_16_an_outcome_that_is_too_much_to_show_or_a_chain_too_long_calls_a_judge(monkeypatch):
    growing = Table(*[CIRCLES.replace("rested, ", "rested, this gets +1/+0. Then ")] * 2)
    monkeypatch.setattr(loops, "LONGEST_CHAIN", 10)
    assert growing.go().state.disputes.open_calls[0].over_budget
    crowded = Table(*["All characters get +1/+1 for each character."] * 4)
    monkeypatch.setattr(budget, "TO_SHOW", crowded.state.play.board.steps)
    assert crowded.play("a: play 01-002").state.disputes.open_calls[0].over_budget


def test_ref_16_a_hand_that_is_too_costly_to_list_tells_only_its_owner(monkeypatch):
    table = Table("")
    whole, opposing = table.legal(A), views.view(table.state, eyes_of(B))
    monkeypatch.setattr(budget, "TO_SHOW", 200)
    table.state.play.board = None
    prompt = views.view(table.state, eyes_of(A)).prompt
    assert {"pass"} < {one.notation for one in prompt.legal} < set(whole)
    assert "not every legal action" in prompt.text
    assert (views.view(table.state, eyes_of(B)), table.refusal(A, whole[-2])) == (opposing, None)


def test_pm_34_a_long_chain_is_no_loop_but_was_one_under_version_3():
    table = Table(*[COUNTS] * 11)
    before = steps.spent()
    table.go()
    # Steps decide verdicts, so another count needs a new rules version.
    assert steps.spent() - before == 331_912
    player = views.view(table.state, JUDGE).precious_memories.players[0]
    assert (table.state.status, [one.ap for one in player.support]) == (STATUS_PLAYING, [120] * 11)
    assert Table(*[COUNTS] * 11, under=Versions(3, 4)).go().state.result.rule == "PM-34"


@pytest.mark.parametrize("circling", [1, 2])
def test_pm_34_a_position_that_repeats_is_a_loop_whether_or_not_it_asks_for_an_order(circling):
    table = Table(*[CIRCLES] * circling).go()
    assert (table.state.result.winner, table.state.result.rule) == (NOBODY, "PM-34")
    game, play = table.state.game, table.states[0].copy()
    for record, state in zip(table.history.records[1:], table.states[1:], strict=True):
        moves = [one.precious_memories for one in record.events if one.HasField(game.field)]
        play = game.evolve(play, [Event.FromString(move.SerializeToString()) for move in moves])
        assert play == state


def test_pm_34_nobody_chooses_their_way_to_a_draw():
    table = Table("Every time this is rested, ready this. Choose one: (rest this) or (draw 1 card).").go()
    assert (table.state.result, [call.over_budget for call in table.state.disputes.open_calls]) == (
        None,
        [True],
    )
    table.judge("resume").play("a: option 2")
    assert (table.state.status, table.state.play.flow.question.kind) == (
        STATUS_PLAYING,
        Question.KIND_PRIORITY,
    )


def test_steps_are_the_same_warm_or_cold_and_a_quick_allowance_changes_no_verdict(monkeypatch):
    counts = []

    class Counting(steps.budget):
        def __enter__(self):
            self.before = steps.spent()
            super().__enter__()

        def __exit__(self, *error):
            counts.append(steps.spent() - self.before)
            super().__exit__(*error)

    match = LocalMatch(match_request(GAME.id, decks=tuple(GAME.starter_decks().values())))
    match.play_randomly(Random(1), moves=120)
    monkeypatch.setattr(budget, "budget", Counting)
    for state, record in zip(match.history.states, match.history.records[1:], strict=False):
        again = Record(command=record.command)
        MATCH.decide(state, again, match.now)
        with pytest.raises(steps.NeedsLonger), steps.quickly(1):
            MATCH.decide(state, again, match.now)
        state.play.board = None
        assert MATCH.decide(state, again, match.now) == list(record.events)
    warm, cold = counts[::3], counts[2::3]
    assert warm == cold
    assert max(warm) * 100 < budget.TO_DECIDE


@pytest.mark.parametrize(
    "text",
    [
        "Active.",
        "All rested characters get +10/+0.",
        "The attacker gets +10/+0.",
        "While it is your turn, all characters get +10/+0.",
    ],
)
def test_a_board_that_is_kept_through_rests_and_approaches_is_the_one_worked_out_afresh(text):
    table = Table(text).play("a: play 01-004")
    for _ in range(30):
        [seat] = table.state.deciding
        legal = table.legal(seat)
        move = next((one for one in legal if one.startswith(("approach", "choose"))), "pass")
        table.play(f"{letter(seat)}: {move}")
    assert any(state.attacker for state in table.states)
    for kept in table.states[1:]:
        fresh = kept.copy()
        fresh.board = fresh.former_board = None
        assert GAME.view(fresh, JUDGE) == GAME.view(kept, JUDGE)
        assert fresh.board.steps == kept.board.steps


def test_a_process_builds_the_japanese_grammar_off_the_loop_and_words_a_tree_without_it():
    script = """
        import pytest
        from referee.games.precious_memories.effects.boons import Lasting
        from referee.games.precious_memories.japanese import phrases
        from referee.games.registry import GAMES
        from referee.games.steps import NeedsLonger, quickly
        from referee.locales.wording import speaking

        parse = GAMES["precious-memories"].parse
        parse("declare 01-001: Draw 1 card.")
        with speaking("ja"), quickly():
            assert not Lasting.ALWAYS.shown().isascii() and not phrases._ROOTS
        with pytest.raises(NeedsLonger), quickly():
            parse("declare 01-001: カードを1枚引く。")
        parse("declare 01-001: カードを1枚引く。")
        with quickly():
            parse("declare 01-001: カードを2枚引く。")
    """
    subprocess.run([sys.executable, "-c", dedent(script)], check=True)


def test_a_caller_who_changes_the_events_of_a_verdict_changes_no_later_one():
    def events_of_a_match():
        match = new_match(Random(3))
        played = match.play_randomly(Random(3))
        for (seat, notation), before in zip(played, match.history.states, strict=False):
            yield from GAME.decide(before.play, seat, GAME.parse(notation))

    first = []
    for event in list(events_of_a_match()):
        first.append(event.SerializeToString(deterministic=True))
        event.Clear()
    assert [event.SerializeToString(deterministic=True) for event in events_of_a_match()] == first
