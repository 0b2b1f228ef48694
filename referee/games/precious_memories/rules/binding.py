"""A change outlives the effect that made it, so what its words refer to is settled as it is made."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from referee.games.precious_memories.effects.boons import Boon
from referee.games.precious_memories.effects.descriptions import Bound, Cards, Likeness, Measure, Word
from referee.games.precious_memories.effects.targets import references_in
from referee.games.precious_memories.effects.vocabulary import MANY, Reference
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.features import measure_of
from referee.games.precious_memories.rules.things import Scope
from referee.games.steps import spend

# No character has the serial -1.
_NONE = Cards(kind="character", serials=(-1,))


def bound(board: Board, boon: Boon, scope: Scope, is_own: bool) -> Boon:
    """`is_own` if this card has the change, and so is still "this" to it."""
    cards = boon.cards
    if not boon.has_references:
        return boon
    spend(100 * (1 + len(cards.measures) + len(cards.likenesses)))
    if cards.of:
        meant = [one for one in board.fitting(board.pool(cards, scope), cards, scope) if one.serial]
        spend(10 * len(meant))
        names = tuple(dict.fromkeys(Word(one.facts.name) for one in meant))
        serials = tuple(one.serial for one in meant)
        return replace(boon, cards=Cards(kind="character", names=names, serials=serials) if meant else _NONE)
    measures = tuple(
        Measure(one.of, Bound(*board.limits(one.bound, one.of, scope)))
        if references_in(one) or one.bound.most_that_many
        else one
        for one in cards.measures
    )
    kept = tuple(
        one
        for one in cards.likenesses
        if one.reference is Reference.ITSELF or (is_own and one.reference is Reference.THIS)
    )
    settled = replace(cards, measures=measures, likenesses=kept)
    for likeness in cards.likenesses:
        if likeness not in kept:
            settled = _narrowed(settled, tuple(dict.fromkeys(_alike(board, likeness, scope))))
    return replace(boon, cards=settled)


def _narrowed(cards: Cards, alike: tuple[Cards, ...]) -> Cards:
    """To those that fit one of `alike`, in the plainest words: players read them."""
    if len(alike) == 1 and not ((cards.names and alike[0].names) or alike[0].colours or alike[0].kind):
        [one] = alike
        traits, measures = cards.traits + one.traits, cards.measures + one.measures
        return replace(cards, names=cards.names + one.names, traits=traits, measures=measures)
    if len(alike) > 1 and not cards.any_of:
        return replace(cards, any_of=alike)
    return replace(cards, excluded=(*cards.excluded, Cards(excluded=alike)))


def _alike(board: Board, likeness: Likeness, scope: Scope) -> Iterator[Cards]:
    for model in board.recall(likeness.reference, scope):
        facts, aspect = model.facts, likeness.aspect
        spend(50 * (len(model.called) + len(model.traits)))
        if aspect == "name":
            yield from (Cards(names=(word,)) for word in _words(model.called, [Word(facts.name)]))
        elif aspect == "trait":
            printed = map(facts.word, facts.definition.traits)
            yield from (Cards(traits=(word,)) for word in _words(model.traits, printed))
        elif aspect in ("colour", "kind"):
            yield Cards(colours=(facts.colour,)) if aspect == "colour" else Cards(kind=facts.kind)
        elif (value := measure_of(model, likeness.model_measure or aspect)) >= 0:
            within = _range(likeness.relation, value + likeness.offset)
            if within.most >= 0:
                yield Cards(measures=(Measure(aspect, within),))


def _words(keys: Iterable[str], printed: Iterable[Word]) -> list[Word]:
    spelt = {word.key: word for word in printed}
    return [spelt.get(key) or Word(key) for key in sorted(keys)]


def _range(relation: str, value: int) -> Bound:
    least, most = {
        "at most": (0, value),
        "below": (0, value - 1),
        "at least": (value, MANY),
        "above": (value + 1, MANY),
    }.get(relation, (value, value))
    return Bound(max(0, least), most)
