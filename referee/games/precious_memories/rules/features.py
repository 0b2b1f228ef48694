"""What is true of one card: its features, its measures, and what it is like."""

from collections.abc import Callable
from operator import eq, ge, gt, le, lt

from referee.games.precious_memories.cards.card import Card
from referee.games.precious_memories.effects.abilities import BLANK_EVENT, Abilities
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.effects.descriptions import Likeness
from referee.games.precious_memories.effects.targets import THIS, Amount
from referee.games.precious_memories.effects.vocabulary import Feature
from referee.games.precious_memories.messages import (
    ATTACHED,
    FIELD,
    POINTS,
)
from referee.games.precious_memories.rules.table import Table
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.versions import FIRST_CARD_POOL
from referee.games.steps import spend

_KEYWORDS = {
    Feature.ACTIVE: Has.ACTIVE,
    Feature.NATURAL: Has.NATURAL,
    Feature.FORCEFUL: Has.FORCEFUL,
    Feature.ENDURING: Has.ENDURING,
}
_MARKS = {
    Feature.ENTERED: ("entered",),
    Feature.APPROACHED: ("approached",),
    Feature.FOUGHT: ("approached", "blocked"),
    Feature.SCORED: ("scored",),
    Feature.ARRIVED: ("arrived",),
}
_RELATIONS = {"": eq, "at most": le, "at least": ge, "below": lt, "above": gt}
_PRINTED: dict[Feature, Callable[[Card], bool]] = {
    Feature.FIGHTS: lambda card: card.fights,
    Feature.NO_STATS: lambda card: not card.fights,
    Feature.EX: lambda card: card.abilities.ex,
    Feature.COMBI: lambda card: card.abilities.combi,
    Feature.BREAK: lambda card: card.abilities.breaks,
    Feature.NO_TEXT: lambda card: card.abilities in (Abilities(), BLANK_EVENT),
    # These are of several cards together.
    Feature.DISTINCT: lambda _: True,
    Feature.FELL: lambda _: True,
}


def has_feature(table: Table, thing: Thing, feature: Feature, scope: Scope) -> bool:
    if feature is Feature.OTHER:
        return not (scope.this and thing.is_at(scope.this))
    if feature is Feature.NOT_IT:
        spend(len(scope.these) // 4)
        return not any(thing.is_at(one) for one in scope.these)
    if feature in (Feature.FACE_UP, Feature.FACE_DOWN):
        return thing.area == POINTS and thing.face_down == (feature is Feature.FACE_DOWN)
    if feature is Feature.ON_THIS:
        return thing.area == ATTACHED and scope.this is not None and thing.serial == scope.this.serial
    if feature in _PRINTED:
        return _PRINTED[feature](thing.facts)
    if thing.area not in FIELD:
        return feature in _KEYWORDS and _prints(thing.facts, _KEYWORDS[feature])
    table.has_looked_at_poses = True
    spend(2 + len(thing.marks) // 32)
    if feature is Feature.COINED:
        return any(count for _, count in thing.character.coins) if thing.character else False
    if feature is Feature.FIGHTING:
        return any(thing.is_at(fighter) for fighter in (table.attacker, table.blocker) if fighter)
    if feature in (Feature.READY, Feature.RESTED):
        return thing.rested == (feature is Feature.RESTED)
    if feature in (Feature.APPROACHING, Feature.BLOCKING):
        fighter = table.attacker if feature is Feature.APPROACHING else table.blocker
        return fighter is not None and thing.is_at(fighter)
    if feature in _KEYWORDS:
        return thing.has(_KEYWORDS[feature])
    if feature is Feature.APPROACHED_AGAIN:
        return thing.marks.count("approached") > 1
    if feature is Feature.NOT_APPROACHED:
        return "approached" not in thing.marks
    return any(mark in thing.marks for mark in _MARKS[feature])


def _prints(card: Card, keyword: Has) -> bool:
    spend(3 * len(card.abilities.continuous))
    plain = (one for one in card.abilities.continuous if one.target == THIS and not one.condition)
    return card.version not in FIRST_CARD_POOL and any(
        boon.has is keyword and (keyword is Has.NATURAL or boon.times == Amount())
        for one in plain
        for boon in one.boons
    )


def is_like(thing: Thing, model: Thing, likeness: Likeness) -> bool:
    if likeness.aspect == "name":
        return not thing.called.isdisjoint(model.called)
    if likeness.aspect == "trait":
        return not thing.traits.isdisjoint(model.traits)
    if likeness.aspect in ("colour", "kind"):
        return bool(getattr(thing.facts, likeness.aspect) == getattr(model.facts, likeness.aspect))
    own, theirs = (
        measure_of(thing, likeness.aspect),
        measure_of(model, likeness.model_measure or likeness.aspect),
    )
    return min(own, theirs) >= 0 and _RELATIONS[likeness.relation](own, theirs + likeness.offset)


def measure_of(thing: Thing, measure: str) -> int:
    """-1, which is within no bound, for the AP or DP of a card that has none."""
    if measure == "cost":
        return max(0, thing.cost)
    if measure in ("printed cost", "source"):
        return thing.facts.source if measure == "source" else thing.facts.cost
    return max(0, thing.ap if measure == "ap" else thing.dp) if thing.facts.fights else -1
