"""A waiting player's question, and a short list of legal actions."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from referee.games.precious_memories.messages import MAIN, SUPPORT, Action, Question
from referee.games.precious_memories.notation import spell
from referee.games.precious_memories.rules import approach, declarable, declaring, field, refs
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.budget import listed
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.offers import Offer, offers
from referee.games.precious_memories.state import State
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.locales.wording import say, worded
from referee.v1 import match_pb2

_PLAIN = {
    Question.KIND_READY: (Action.VERB_READY,),
    Question.KIND_TOSS: (Action.VERB_FIRST, Action.VERB_SECOND),
    Question.KIND_MULLIGAN: (Action.VERB_KEEP, Action.VERB_MULLIGAN),
    Question.KIND_YES_OR_NO: (Action.VERB_YES, Action.VERB_NO),
    Question.KIND_DECLARATION: (Action.VERB_PASS,),
}


def packed_prompt(state: State, seat: Seat) -> bytes:
    question, is_whole = state.flow.question, True
    if question.kind == Question.KIND_PRIORITY:
        offered, board = offers(state, seat), board_of(state)
        ways = listed(state, (way for offer in offered.found for way in _ways(board, offer)))
        legal, is_whole = [*ways.found, _PASS], offered.is_whole and ways.is_whole
    else:
        legal = list(_legal(state))
    asked = match_pb2.Prompt(text=question.text or worded(question.text_code))
    # Only the prompt says so: the view's question is public, and that no card fits may be a secret (PM-36).
    if question.kind == Question.KIND_CARDS and not question.most:
        asked.text = say("{question} There is no card that you can choose.", question=asked.text)
    if not is_whole:
        asked.text = say(
            "{question} Your cards take too long to work out, so not every legal action is listed. "
            "Type another, or call a judge.",
            question=asked.text,
        )
    asked.only_pass = is_whole and legal == [_PASS] and not declarable.offered(state)
    return asked.SerializeToString() + b"".join(legal)


@lru_cache(8192)
def _entry(verb: Action.Verb.ValueType, **fields: Any) -> bytes:
    """A prompt with one legal action: stored messages merge by being joined."""
    action = Action(verb=verb, **fields)
    both_forms = match_pb2.Action(notation=spell(action), precious_memories=action)
    return match_pb2.Prompt(legal=[both_forms]).SerializeToString()


_PASS = _entry(Action.VERB_PASS)


def _legal(state: State) -> Iterator[bytes]:
    """For any question but priority."""
    question = state.flow.question
    kind = question.kind
    if kind == Question.KIND_ATTACKER:
        yield from (
            _entry(Action.VERB_APPROACH, card=thing.card) for thing in approach.attackers(board_of(state))
        )
        if not approach.why_not_stop(board_of(state)):
            yield _PASS
    elif kind == Question.KIND_BLOCKER:
        yield from (
            _entry(Action.VERB_BLOCK, card=thing.card) for thing in approach.blockers(board_of(state))
        )
        if not approach.why_not_let_through(board_of(state)):
            yield _PASS
    elif kind == Question.KIND_CARDS:
        yield from (_entry(Action.VERB_CHOOSE, cards=cards) for cards in _some_choices(question))
    elif kind == Question.KIND_OPTION:
        yield from (
            _entry(Action.VERB_OPTION, number=at + 1)
            for at in range(len(question.options_code or question.options))
        )
    elif state.flow.HasField("declaration") and declaring.why_not_object(state):
        yield _entry(Action.VERB_YES)
    else:
        yield from map(_entry, _PLAIN[kind])


def _ways(board: Board, offer: Offer) -> Iterator[bytes]:
    thing, card, pay = offer.thing, offer.ref, offer.pay
    spend(20 + len(pay))
    if offer.ability:
        yield _entry(Action.VERB_USE, card=card, number=offer.ability if offer.ability > 1 else 0, pay=pay)
    elif thing.facts.kind == "event":
        yield _entry(Action.VERB_PLAY, card=card, pay=pay)
    elif thing.facts.kind == "support":
        for host in board.characters:
            if not field.why_not_on(board, thing, host):
                spend(10 + len(pay))
                yield _entry(
                    Action.VERB_PLAY, card=card, on=refs.name(host, board.characters, thing.seat), pay=pay
                )
    else:
        areas = field.areas_for(board, thing, is_played=True)
        if MAIN in areas:
            leaving = (
                [one.card for one in board.main(thing.seat)] if field.is_full(board, thing.seat) else [""]
            )
            yield from (
                _entry(Action.VERB_PLAY, card=card, replace=replaced, pay=pay) for replaced in leaving
            )
        if SUPPORT in areas:
            yield _entry(Action.VERB_PLAY, card=card, to_support=True, pay=pay)


def _some_choices(question: Question) -> Iterator[tuple[str, ...]]:
    """Each candidate and each allowed number of cards at least once; any other choice is accepted too."""
    cards = [candidate.ref for candidate in question.candidates]
    spend(len(cards) * (10 + question.most))
    size = min(max(question.least, 1), question.most)
    choices = [tuple((cards[at:] + cards[:at])[:size]) for at in range(len(cards))]
    choices += [tuple(cards[:count]) for count in range(question.least, question.most + 1)]
    distinct: dict[tuple[str, ...], tuple[str, ...]] = {}
    for choice in choices:
        distinct.setdefault(choice if question.ordered else tuple(sorted(choice)), choice)
    return iter(distinct.values())
