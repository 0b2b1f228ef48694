"""What views, prompts and events hold, and what they don't."""

from itertools import combinations
from random import Random

import pytest

from referee.games.precious_memories.messages import Action, Question
from referee.games.seats import JUDGE, SEATS, SPECTATOR, A, B, eyes_of
from referee.match.decide import decide
from referee_replay.verify.match import verify_match
from tests.referee.games.precious_memories.kit import new_match
from tests.referee.games.precious_memories.scenes import GAME, Scene


def shown(scene, viewer):
    events = [GAME.show(event, viewer) for event in scene.events]
    return GAME.view(scene.state, viewer), [event for event in events if event is not None]


@pytest.mark.parametrize("viewer", [eyes_of(B), SPECTATOR])
@pytest.mark.parametrize(
    ("position", "secrets", "play"),
    [
        ("a hand 23; a deck {}", ("90 66", "2 5"), "play 23"),
        ("a hand 36; a deck {}", ("134", "2"), "play 36; choose"),
        ("a main 24; a hand {}", ("55 54", "2 5"), "use 24"),
        ("a hand 69; a deck {}", ("5 6", "7 9"), "play 69"),
        ("a hand 131; b deck {}", ("5", "7"), "play 131"),
        ("a hand 125 {}", ("2 2", "5 6"), "play 125"),
        ("a hand 19 93; a deck {}", ("93", "5"), "play 19"),
        ("a main 2; a hand {}", ("108", "6"), "approach 2"),
    ],
)
def test_others_see_the_same_whatever_a_player_finds_or_holds(position, secrets, play, viewer):
    one, two = (Scene(position.format(secret), play) for secret in secrets)
    assert shown(one, eyes_of(A)) != shown(two, eyes_of(A))
    assert shown(one, viewer) == shown(two, viewer)


def test_a_search_shows_its_player_no_deck_order():
    one, two = (Scene(f"a hand 102; a deck {top}", "play 102") for top in ("175 176 2", "2 176 175"))
    assert shown(one, eyes_of(A)) == shown(two, eyes_of(A))
    assert GAME.prompt(one.state, A) == GAME.prompt(two.state, A)


def test_a_found_card_is_revealed_and_told_as_a_disclosure():
    scene = Scene("a hand 102; a deck 175", "play 102; choose 175")
    view, events = shown(scene, eyes_of(B))
    told = [GAME.narrate(event, view, eyes_of(B), ["Ann", "Bo"]) for event in events]
    assert ("Ann reveals Giita (01-175) from Ann's deck.", "PM-31", True) in told
    assert "K-ON/01-175" not in [card.id for card in view.cards]


def test_the_legal_list_stays_short_with_twenty_cards_in_hand():
    hand = " ".join(str(number) for number in range(25, 45))
    legal = GAME.prompt(Scene(f"a main 1 2 4 5 6; a hand {hand}; a points 7 9 51 76").state, A).legal
    assert len({action.precious_memories.card for action in legal} - {""}) == 20
    assert len(legal) == 20 * 6 + 1
    choosing = Scene(f"a hand 95 {hand}", "play 95")
    assert len(GAME.prompt(choosing.state, A).legal) == 20 + 20


def positions(seed):
    match = new_match(Random(seed))
    match.play_randomly(Random(seed))
    return [state.play for state in match.history.states[:-1]]


@pytest.mark.parametrize("seed", range(3))
def test_each_view_defines_every_card_that_it_names(seed):
    for state in positions(seed)[::3]:
        for viewer in (*map(eyes_of, SEATS), SPECTATOR, JUDGE):
            view = GAME.view(state, viewer)
            defined = {card.id for card in view.cards}
            view.ClearField("cards")
            assert {card for card in state.cards if card.encode() in view.SerializeToString()} == defined


@pytest.mark.parametrize("seed", range(2))
def test_a_listed_payment_is_minimal_and_fits_its_price(seed):
    checked = 0
    for state in positions(seed):
        seat = GAME.waiting_for(state)[0]
        if state.flow.question.kind != Question.KIND_PRIORITY:
            continue
        prices = {
            (price.card, bool(price.ability)): price for price in GAME.view(state, eyes_of(seat)).prices
        }
        for action in (legal.precious_memories for legal in GAME.prompt(state, seat).legal):
            if action.pay:
                price = prices[action.card, action.verb == Action.VERB_USE]
                paid = [state.cards[ref.removeprefix("point:")] for ref in action.pay]
                assert pays(price, paid)
                assert not any(pays(price, fewer) for fewer in combinations(paid, len(paid) - 1))
                checked += 1
    assert checked


def pays(price, cards):
    matches = any(price.colour in ("", card.colour) or price.series == card.series for card in cards)
    return matches and sum(card.source for card in cards) >= price.cost


@pytest.mark.parametrize("rigged", ["shuffled", "won_toss"])
def test_verify_catches_a_shuffle_or_a_toss_that_the_seed_did_not_give(rigged):
    match = new_match(Random(0)).play("a: ready")
    command = match.command(B, "ready steady")
    events = decide(match.state, command, match.now)
    event = next(one.precious_memories for one in events if one.precious_memories.HasField(rigged))
    if rigged == "shuffled":
        event.cards.reverse()
    else:
        event.seat = A + B - event.seat
    match.append(command, events)
    assert verify_match(match.evidence()).fault.seq == 3
