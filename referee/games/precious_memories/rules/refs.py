"""From the word for a card to the card, and back. Only ever among cards that the player can see."""

from collections.abc import Sequence
from typing import TypeVar

from referee.errors import Refusal
from referee.games.precious_memories.cards.ids import means
from referee.games.precious_memories.messages import POINTS, Place
from referee.games.precious_memories.notation import Ref, read_ref
from referee.games.precious_memories.rules.things import Thing
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.locales.wording import phrase

T = TypeVar("T", Thing, Place)


def find(word: str, among: Sequence[T], seat: Seat) -> T | None:
    """Raises Refusal if the word could mean two that are not alike."""
    spend(3 + len(among) // 2)
    ref = read_ref(word)
    found = [one for one in among if means(ref.card, one.card) and _could_mean(ref, one, seat)]
    if different := [one for one in found[1:] if _key(one) != _key(found[0])]:
        one, other = name(found[0], among, seat), name(different[0], among, seat)
        why = phrase(
            "pm.ambiguous", "{word} could be {one} or {other}: say which.", word=word, one=one, other=other
        )
        raise Refusal("PM-2", why)
    return found[0] if found else None


def name(one: T, among: Sequence[T], seat: Seat) -> str:
    """The shortest ref, with a full id, that tells one from the others."""
    copies = [other for other in among if other.card == one.card]
    spend(5 + len(among) // 16 + len(copies) // 4)
    side = ("mine" if one.seat == seat else "theirs") if any(it.seat != one.seat for it in copies) else ""
    face = (
        ("down" if one.face_down else "point") if any(it.face_down != one.face_down for it in copies) else ""
    )
    return str(Ref(one.card, side, face, one.host))


def _could_mean(ref: Ref, one: Thing | Place, seat: Seat) -> bool:
    return (
        (not ref.side or (one.seat == seat) == (ref.side == "mine"))
        and (not ref.face or (one.area == POINTS and one.face_down == (ref.face == "down")))
        and (not ref.host or means(ref.host, one.host))
    )


def _key(one: Thing | Place) -> tuple[Seat, str, bool, str]:
    return one.seat, one.card, one.face_down, one.host
