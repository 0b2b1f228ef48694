"""What every registered game must do."""

import copy
import os
from random import Random

import pytest

from referee import limits
from referee.errors import BadInput
from referee.games.registry import GAMES
from referee.games.seats import JUDGE, SEATS, VIEWER_BY_NAME, other, seat_of
from referee.match import views
from referee.match.actions import complete_action, read_action
from referee.match.narration import narrate
from referee.match.rulebook import rules_of
from referee.v1.match_pb2 import Action
from referee_replay.terminal.drawings import Drawing, drawing_of
from referee_replay.transcripts.checking import check_transcript
from referee_replay.transcripts.writing import write_transcript
from referee_replay.verify.match import verify_match
from tests.referee.games.kits import KITS

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
SEEDS = pytest.mark.parametrize("seed", range(4))


def played_out(game, seed):
    rng = Random(seed)
    match = KITS[game.id].new_match(rng)
    match.play_randomly(rng)
    return match


def each_position(game, seed):
    rng = Random(seed)
    match = KITS[game.id].new_match(rng)
    while match.state.result is None:
        yield match, rng
        match.play_randomly(rng, moves=1)


def test_it_has_a_kit_and_a_drawing(game):
    assert game.id in KITS
    assert drawing_of(game.id) != Drawing()


@SEEDS
def test_random_play_ends_by_the_games_own_rules(game, seed):
    state = played_out(game, seed).state
    assert state.seq < limits.RECORDS_OF_PLAY
    assert state.result.rule in game.rules
    assert state.result.HasField("score")
    assert game.waiting_for(state.play) == ()


@SEEDS
def test_listed_actions_are_accepted_and_illegal_ones_are_refused_with_a_rule(game, seed):
    refusals = 0
    for match, rng in each_position(game, seed):
        for seat in SEATS:
            if seat in match.state.deciding:
                legal = match.legal(seat)
                assert legal
                assert len(set(legal)) == len(legal)
                assert [action for action in legal if match.refusal(seat, action)] == []
            for action in KITS[game.id].illegal(match, seat, rng):
                refused = match.refusal(seat, action)
                assert refused is not None, action
                assert refused.rule in game.rules
                assert refused.message.endswith((".", "?"))
                refusals += 1
    assert refusals


@SEEDS
def test_a_seat_that_is_not_asked_is_refused(game, seed):
    for match, _ in each_position(game, seed):
        if len(match.state.deciding) == 1:
            asked = match.state.deciding[0]
            assert all(match.refusal(other(asked), action) for action in match.legal(asked))


@SEEDS
def test_notation_round_trips(game, seed):
    for match, _ in each_position(game, seed):
        for action in game.prompt(match.state.play, match.state.deciding[0]).legal:
            typed_only = Action(**{game.field: getattr(action, game.field)})
            assert read_action(game, action.notation) == action
            assert complete_action(game, typed_only) == action
            assert complete_action(game, action) == action


def test_unreadable_notation_is_bad_input(game):
    with pytest.raises(BadInput, match="juggle"):
        read_action(game, "juggle 3")


def test_deciding_and_evolving_leave_a_state_as_it_was(game):
    for match, rng in each_position(game, 0):
        play, seat = match.state.play, match.state.deciding[0]
        before, shown = copy.deepcopy(play), game.view(play, JUDGE).SerializeToString()
        action = rng.choice(game.prompt(play, seat).legal)
        game.evolve(play, game.decide(play, seat, getattr(action, game.field)))
        assert play == before
        assert game.view(play, JUDGE).SerializeToString() == shown
        if match.state.seq > 120:
            break


@SEEDS
def test_the_fold_of_the_stored_log_equals_the_live_state(game, seed):
    match = played_out(game, seed)
    found = verify_match(match.evidence())
    assert found.fault is None
    assert [state.play for state in found.history.states] == [state.play for state in match.history.states]


@SEEDS
@pytest.mark.parametrize("share", [0.4, 1])
def test_its_transcript_checks_to_the_same_state(game, seed, share):
    history = played_out(game, seed).history
    seq = int(len(history.records) * share)
    checked = check_transcript(write_transcript(history, seq))
    assert checked.refusal is None
    expected = views.view(history.state_at(seq), JUDGE)
    expected.ClearField("match_id")
    assert views.view(checked.history.latest, JUDGE) == expected


@pytest.mark.parametrize("eyes", ["a", "b", "spectator"])
@pytest.mark.parametrize("seed", range(12))
def test_matches_that_differ_only_in_secrets_look_the_same(game, eyes, seed):
    viewer, rng = VIEWER_BY_NAME[eyes], Random(seed)
    twins = KITS[game.id].twins(rng, viewer)

    def shown(match, viewer):
        return [step.SerializeToString(deterministic=True) for step in match.history.review(viewer)]

    assert shown(twins[0], JUDGE) != shown(twins[1], JUDGE), "the twins must differ, or this proves nothing"
    assert shown(twins[0], viewer) == shown(twins[1], viewer)
    if seat := seat_of(viewer):
        for action in KITS[game.id].probes(twins[0], rng):
            assert twins[0].refusal(seat, action) == twins[1].refusal(seat, action), action


@pytest.mark.parametrize("eyes", VIEWER_BY_NAME)
def test_every_viewer_is_told_the_match_with_known_rules(game, eyes):
    review = played_out(game, 1).history.review(VIEWER_BY_NAME[eyes])
    cited = {sentence.rule for step in review for sentence in narrate(step.update)}
    assert cited - {""}
    assert cited - {""} <= set(rules_of(game))


def test_the_golden_match_plays_as_recorded(game):
    """A rule change shows as a diff. Raise the rules version, and run this with UPDATE_GOLDEN=1."""
    golden = KITS[game.id].GOLDEN
    checked = check_transcript(golden.read_text(), lambda name: (golden.parent / name).read_text())
    assert checked.refusal is None
    assert checked.history.latest.result is not None
    timeline = "".join(
        f"{step.update.seq} {sentence.rule or '-'} {sentence.text}\n"
        for step in checked.history.review(JUDGE)
        for sentence in narrate(step.update)
    )
    if os.environ.get("UPDATE_GOLDEN"):
        golden.with_suffix(".timeline").write_text(timeline)
    assert timeline == golden.with_suffix(".timeline").read_text()
