"""What an organiser writes at a first attempt."""

import pytest

from referee.errors import BadInput
from referee.games.precious_memories.cards.decks import Format, read_deck
from referee.games.precious_memories.cards.sets import catalogue
from referee.games.seats import JUDGE
from referee.match.narration import narrate
from referee_replay.transcripts.checking import check_transcript
from referee_replay.transcripts.writing import write_transcript
from referee_replay.verify.match import verify_match
from tests.referee.games.precious_memories.scenes import HEADER
from tests.support.matches import LocalMatch, match_request

FILLERS = "".join(f"My Set,{number:03},Filler,character,red,0,1,10,10,,\n" for number in range(1, 17))
DECK = "".join(f"4 My Set/{number:03} Filler\n" for number in range(1, 16))


def match_with(card, **options):
    """Seat a holds `card`, as My-Set/100."""
    deck = "1 100\n" + DECK.replace("4", "3", 1)
    cards = f"{HEADER}{FILLERS}My Set,100,Own,{card}\n"
    options = {"shuffle": "false", "first": "a", **options}
    request = match_request("precious-memories", decks=(deck, DECK), cards=cards, options=options)
    return LocalMatch(request).play("a: keep", "b: keep")


def hand_after(match, *lines):
    match.play(*lines)
    while match.state.play.flow.stack:
        match.act(match.state.deciding[0], "pass")
    return len(match.state.play.sides[0].hand)


def test_evidence_verifies_when_the_banned_card_is_an_own_one_that_no_deck_holds():
    match = match_with("character,red,0,1,10,10,,", banned="My-Set/016,01-141")
    assert verify_match(match.evidence()).fault is None
    assert check_transcript(write_transcript(match.history, 3)).refusal is None


@pytest.mark.parametrize(
    ("effect", "hand"), [("", 7), ("[Main/own]: Draw a card.", 8), ("[Main/own]: Draw 2 cards", 9)]
)
def test_an_event_may_be_blank_or_loosely_written(effect, hand):
    match = match_with(f"event,red,0,1,,,,{effect}")
    assert hand_after(match, "a: play 100") == hand
    assert all(list(narrate(step.update)) for step in match.history.review(JUDGE))


def test_a_support_enters_too():
    match = match_with('support,red,0,1,,,,"When this enters, draw 1 card."')
    assert hand_after(match, "a: play 001") == 7
    assert hand_after(match, "b: pass", "a: play 100 on 001") == 7


@pytest.mark.parametrize(
    "card",
    [
        'support,red,0,1,,,,"When this approaches, draw 1 card."',
        'support,red,0,1,,,,"When this is knocked out, draw 1 card."',
        'character,red,0,1,10,10,,"When this is attached to a character, draw 1 card."',
    ],
)
def test_a_trigger_that_could_never_fire_is_an_error(card):
    with pytest.raises(BadInput, match="'this' is"):
        match_with(card)


def test_sixty_of_one_card_is_no_title():
    with pytest.raises(BadInput, match="60 copies"):
        read_deck("60 001", catalogue(HEADER + FILLERS), Format())


def test_an_edit_to_a_printed_transcript_is_judged_where_it_stands():
    match = match_with("character,red,0,1,10,10,,Active.")
    while match.state.play.turn < 3 or "approach My-Set/100" not in match.legal(match.state.deciding[0]):
        legal = match.legal(seat := match.state.deciding[0])
        match.act(seat, next((one for one in ("play My-Set/100", "pass") if one in legal), legal[0]))
    match.play("a: approach 100")
    while match.state.play.attacker:
        match.act(match.state.deciding[0], "pass")
    text = write_transcript(match.history, match.state.seq) + "a: approach 100\n"
    checked = check_transcript(text)
    assert (checked.line, checked.history.latest.play.turn) == (text.count("\n"), 3)
