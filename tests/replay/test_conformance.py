"""Each check of the suite fails for a game that has its fault, and passes for the same game without."""

import runpy
from functools import partial
from itertools import count

import pytest

from referee.games import BadInput, Refusal, Result, Sentence, other, phrase
from referee.games.seats import JUDGE
from referee.match.actions import read_action
from tests.support.packages import EXAMPLE

ENDS = ("test_random_play_ends_by_the_games_own_rules", 0)
REFUSES = ("test_listed_actions_are_accepted_and_illegal_ones_are_refused_with_a_rule", 0)
HIDES = ("test_matches_that_differ_only_in_secrets_look_the_same", "a", 1)
TELLS = ("test_every_viewer_is_told_the_match_with_known_rules_and_can_see_it", "a")
_TICKS = count()


def refusing(rule, why):
    def decide(real, state, seat, action):
        try:
            return real(state, seat, action)
        except Refusal:
            raise Refusal(rule, why) from None

    return decide


def prying(real, state, seat, action):
    if action.arguments[0].text in state.hand(other(seat)):
        raise Refusal("GW-2", phrase("gw.theirs", "Your opponent holds that."))
    return real(state, seat, action)


def growing(real, state, events):
    state.seed.append(0)
    return real(state, events)


def with_result(**fields):
    def result(real, state):
        if found := real(state):
            kept = {field.name: value for field, value in found.ListFields()}
            return Result(**{**kept, **fields})
        return None

    return result


def unquoting(real, notation):
    raise BadInput("No.")


FAULTS = {
    "a view leaks": (HIDES, "A secret is shown", {"view": lambda real, state, _: real(state, JUDGE)}),
    "an event leaks": (HIDES, "A secret is shown", {"show": lambda real, event, _: event}),
    "a refusal leaks": (HIDES, "finds out a secret", {"decide": prying}),
    "a state is changed": (
        ("test_deciding_and_evolving_leave_a_state_as_it_was",),
        "A state was changed",
        {"start": lambda real, setup: real(setup)._replace(seed=bytearray(setup.seed)), "evolve": growing},
    ),
    "a verdict depends on the time": (
        ("test_the_fold_of_the_stored_log_equals_the_live_state", 0),
        "doesn't verify",
        {"start": lambda real, setup: real(setup)._replace(seed=b"%d" % next(_TICKS))},
    ),
    "a refusal's rule is unlisted": (
        REFUSES,
        "unlisted rule: GW-9",
        {"decide": refusing("GW-9", phrase("gw.not_your_turn", "It isn't your turn."))},
    ),
    "a refusal's code is not in the source": (
        REFUSES,
        "needs a `phrase`",
        {"decide": refusing("GW-2", phrase("gw.elsewhere", "You can't."))},
    ),
    "a legal action is unlisted": (
        REFUSES,
        "illegal, but accepted",
        {"ask": lambda real, question, legal: real(question, legal[:1])},
    ),
    "an illegal action is listed": (
        REFUSES,
        "listed, but refused",
        {"prompt": lambda real, state, seat: real(state._replace(trick=()), seat)},
    ),
    "anyone may move": (
        ("test_a_seat_that_is_not_asked_is_refused", 0),
        "out of turn",
        {"decide": lambda real, state, _, action: real(state, state.turn, action)},
    ),
    "a result is prose": (ENDS, "needs a `phrase`", {"result": with_result(reason_code=None, reason="won")}),
    "a result's rule is unlisted": (ENDS, "unlisted rule", {"result": with_result(rule="GW-9")}),
    "a result has no score": (ENDS, "no score", {"result": with_result(score=None)}),
    "a spelling is another action's": (
        ("test_notation_round_trips", 0),
        "reads back as another",
        {"spell": lambda real, action: real(action).replace("♥", "♦")},
    ),
    "a mistyped action isn't quoted": (
        ("test_unreadable_notation_is_bad_input",),
        "quote",
        {"parse": unquoting},
    ),
    "narration cites an unlisted rule": (TELLS, "unlisted", {"narrate": lambda *_: Sentence("So.", "GW-9")}),
    "a rule has changed": (
        ("test_the_golden_match_plays_as_recorded",),
        "went otherwise",
        {"result": with_result(winner=None)},
    ),
}


@pytest.fixture
def suite(whist, monkeypatch):
    monkeypatch.delenv("UPDATE_GOLDEN", raising=False)
    return runpy.run_path(str(EXAMPLE / "tests/test_german_whist.py"))["TestGermanWhist"]()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found(whist, suite, monkeypatch, fault):
    (name, *arguments), complaint, methods = FAULTS[fault]
    getattr(suite, name)(*arguments)
    read_action.cache_clear()
    for method, faulty in methods.items():
        monkeypatch.setattr(whist, method, partial(faulty, getattr(whist, method)))
    with pytest.raises(AssertionError, match=complaint):
        getattr(suite, name)(*arguments)


def test_twins_that_are_the_same_prove_nothing(suite):
    suite.twins = lambda rng, viewer: suite.new_match(rng).twins([], rng)
    with pytest.raises(AssertionError, match="must differ"):
        getattr(suite, HIDES[0])(*HIDES[1:])


@pytest.mark.parametrize(("code", "complaint"), [("ref.paused", "two sentences"), ("paused", "prefix")])
def test_a_code_that_is_taken_or_has_no_prefix_is_found(install, suite, code, complaint):
    suite.test_each_code_has_one_sentence()
    source = "from german_whist.game import GermanWhist\nclass It(GermanWhist):\n    id = 'snap'"
    install("snap", "snap", source, {"rules.py": f"phrase({code!r}, 'Snap!')"})
    suite.game_id = "snap"
    with pytest.raises(AssertionError, match=complaint):
        suite.test_each_code_has_one_sentence()
