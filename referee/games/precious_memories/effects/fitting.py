"""Which abilities each kind of card can have: none is ever ignored in silence."""

from collections.abc import Iterator

from referee.games.precious_memories.effects.abilities import Abilities, Activated, Happening, Triggered
from referee.games.precious_memories.effects.boons import IN_HAND, Has
from referee.games.precious_memories.effects.descriptions import THIS, Reference, Target
from referee.games.precious_memories.effects.part import Part

_BEFALL_A_SUPPORT = {Happening.ENTERS, Happening.ATTACHED, Happening.DISCARDED}


def misfits(kind: str, abilities: Abilities) -> Iterator[str]:
    acting: tuple[Activated | Triggered, ...] = (*abilities.activated, *abilities.triggered)
    if abilities.breaks and kind != "event":
        yield "only an event has Break"
    if kind != "support" and (abilities.hosts or _names(Reference.HOST, *abilities.continuous, *acting)):
        yield "only a support is attached to a character"
    on_itself = {boon.has for one in abilities.continuous if one.target == THIS for boon in one.boons}
    if kind == "event":
        if len(abilities.activated) != 1 or abilities.triggered:
            yield "an event has one ability, which starts with its timing: [Main/own]: Draw 2 cards."
        elif abilities.activated[0].cost is not None or abilities.activated[0].rests:
            yield "an event's cost is the card's: leave out [cost] and [rest]"
        if on_itself - {Has.COST} or any(one.target != THIS for one in abilities.continuous):
            yield "an event has no continuous ability, but for one that changes its own cost"
        if _names(Reference.THIS, *abilities.activated):
            yield "'this' means nothing in an event, which is never on the field"
    watched = {one.cause.happening for one in abilities.triggered if one.cause.subject == THIS}
    if kind == "character" and Happening.ATTACHED in watched:
        yield "'this' is a character, and only a support is attached to one"
    if kind == "support":
        if any(ability.rests for ability in abilities.activated):
            yield "a support can't be rested"
        steps = (step for one in acting for step in one.program.steps)
        is_changed = any(step.verb.needs_a_character and step.target == THIS for step in steps)
        if on_itself - {*IN_HAND} or is_changed or watched - _BEFALL_A_SUPPORT:
            yield "'this' is the support: write 'the attached character'"


def _names(reference: Reference, *abilities: Part) -> bool:
    parts = (part for ability in abilities for part in ability.walk())
    return any(isinstance(part, Target) and part.reference is reference for part in parts)
