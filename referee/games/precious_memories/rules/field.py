"""Room on the field (PM-8 to PM-10, PM-16), and leaving it."""

from collections.abc import Sequence
from typing import Any

from referee.errors import Refusal
from referee.games.precious_memories.effects.abilities import ORIGINS, Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.messages import (
    ATTACHED,
    DISCARD,
    FIELD,
    HAND,
    MAIN,
    NOWHERE,
    SUPPORT,
    Area,
    Place,
)
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.continuous import in_hand
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.rules.triggers import fire
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.locales.wording import phrase

MAIN_AREA_SIZE = 5
# PM-39: the AP that Forceful needs, and the DP that Enduring needs.
KEYWORD_FLOOR = 10
_BARS = {Has.NO_MAIN: MAIN, Has.NO_SUPPORT: SUPPORT}
_BARS_TO_PLAYING = {**_BARS, Has.NO_MAIN_PLAY: MAIN, Has.NO_SUPPORT_PLAY: SUPPORT}


def is_full(board: Board, seat: Seat) -> bool:
    return len(board.main(seat)) >= MAIN_AREA_SIZE


def has_copy(board: Board, thing: Thing) -> bool:
    return any(one.card == thing.card and one.seat == thing.owner for one in board.characters)


def areas_for(board: Board, thing: Thing, only: Area = NOWHERE, *, is_played: bool = False) -> list[Area]:
    """Those that a character may come into, by PM-9 and by what holds for it."""
    bars = _BARS_TO_PLAYING if is_played else _BARS
    barred = {bars[boon.has] for boon in in_hand(board, thing) if boon.has in bars}
    areas = FIELD if thing.facts.fights else (SUPPORT,)
    return [area for area in areas if area not in barred and only in (NOWHERE, area)]


def why_not_on(board: Board, support: Thing, host: Thing) -> Refusal | None:
    spend(3 + len(board.supports) // 8)
    if any(on.serial == host.serial and on.card == support.card for on in board.supports):
        why = phrase(
            "pm.holds_copy",
            "{host} already holds {support}, and can't hold two of the same card.",
            host=host,
            support=support,
        )
        return Refusal("PM-16", why)
    if not all(board.fitting([host], cards, Scope.of(support)) for cards in support.facts.abilities.hosts):
        why = phrase(
            "pm.wrong_host", "The text of {support} doesn't allow it on {host}.", support=support, host=host
        )
        return Refusal("PM-31", why)
    return None


def bring_in(
    draft: Draft,
    thing: Thing,
    area: Area,
    replaced: Thing | None,
    by: Thing | None,
    rested: bool = False,
    paid_with: Sequence[str] = (),
) -> None:
    """`by` is the card whose effect puts it there, or None if it was played."""
    if area == MAIN and replaced and is_full(draft.board, thing.owner):
        discard(draft, [replaced], "PM-8")
    draft.move([thing], area, rested=rested, rule="" if by else "PM-14", paid_with=paid_with)
    arrived = draft.board.field(thing.owner)[-1]
    by = arrived if by and by.is_at(thing) else by
    how = Happening.PUT_ON_FIELD if by else Happening.ENTERS
    fire(draft, (how, Happening.ARRIVES, ORIGINS.get(thing.area, how)), arrived, by)


def rest(draft: Draft, things: Sequence[Thing], rested: bool, rule: str = "") -> None:
    """Or ready them."""
    draft.rest(things, rested, rule)
    for thing in things:
        fire(draft, Happening.RESTS if rested else Happening.READIES, thing)


def send(
    draft: Draft,
    things: Sequence[Thing],
    to: Area,
    *happenings: Happening,
    by: Thing | None = None,
    **how: Any,
) -> None:
    """To a pile, perhaps `by` a card's effect. The happenings are of the cards that were on the field."""
    for thing in things:
        if thing.area in (*FIELD, ATTACHED):
            gone = Place(seat=thing.owner, area=to, card=thing.card, face_down=how.get("face_down", False))
            leaves = (Happening.LEAVES,) * (thing.area in FIELD)
            for happening in happenings or leaves:
                fire(
                    draft,
                    (happening, *leaves),
                    thing,
                    by,
                    gone=gone,
                    dying=things if how.get("knocked_out") else (),
                )
                leaves = ()
    draft.move(things, to, **how)


def attach(draft: Draft, support: Thing, host: Thing, rule: str = "", paid_with: Sequence[str] = ()) -> Thing:
    draft.move(
        [support], ATTACHED, to_serial=host.serial, host_name_code=host.term, rule=rule, paid_with=paid_with
    )
    attached = next(on for on in draft.board.supports if (on.serial, on.card) == (host.serial, support.card))
    fire(draft, Happening.ATTACHED, attached, draft.board.locate([host.place()])[0])
    return attached


def discard(draft: Draft, things: Sequence[Thing], rule: str = "") -> None:
    send(draft, things, DISCARD, Happening.DISCARDED, rule=rule)


def knock_out(
    draft: Draft, things: Sequence[Thing], in_approach: bool, by: Thing | None = None
) -> list[Thing]:
    """All at once (PM-18). This is no discard (PM-32)."""
    return fall(draft, doomed_among(draft, things, in_approach), in_approach, by)


def doomed_among(draft: Draft, things: Sequence[Thing], in_approach: bool) -> list[Thing]:
    """This sets off what happens to the others instead."""
    return [
        one for one in things if not (survives(one, in_approach) or fire(draft, Happening.WOULD_FALL, one))
    ]


def fall(draft: Draft, doomed: Sequence[Thing], in_approach: bool, by: Thing | None = None) -> list[Thing]:
    beaten = [thing for thing in doomed if not thing.has(Has.RETURNS)]
    happenings = Happening.KNOCKED_OUT, *[Happening.KNOCKED_OUT_IN_APPROACH] * in_approach
    send(draft, beaten, DISCARD, *happenings, by=by, knocked_out=True, rule="PM-18" if in_approach else "")
    send(draft, [thing for thing in doomed if thing not in beaten], HAND, Happening.RETURNS, by=by)
    return beaten


def survives(thing: Thing, in_approach: bool) -> bool:
    endures = thing.has(Has.ENDURING) and thing.dp >= KEYWORD_FLOOR
    return endures or thing.has(Has.SURVIVES) or (in_approach and thing.has(Has.SURVIVES_APPROACH))
