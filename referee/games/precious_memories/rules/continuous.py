"""Continuous abilities (PM-26)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from referee.games.precious_memories.effects.abilities import Continuous
from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.effects.conditions import pile_of
from referee.games.precious_memories.messages import FIELD, HAND
from referee.games.precious_memories.rules.binding import bound
from referee.games.precious_memories.rules.board import Board, players
from referee.games.precious_memories.rules.conditions import holds
from referee.games.precious_memories.rules.table import field_of
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.state import State
from referee.games.precious_memories.versions import KEYWORDS_COME_LATE
from referee.games.seats import Seat
from referee.games.steps import spend, spent

_Abilities = list[tuple[Continuous, Scope]]
_Gain = tuple[Thing, Boon, Seat, int]
_IMMUNE = (Has.IMMUNE,)
_LOSSES = Has.NO_TRAITS, Has.NO_TRAIT


def board_of(state: State) -> Board:
    board: Board | None = state.board
    if board is None:
        former, field = state.former_board, field_of(state)
        if former is not None and former.made_from == field:
            board = former.carried_to(state)
        elif former is not None and former.suits_any_pose:
            board = former.reposed(state)
        if board is not None:
            # As many as it would take afresh, so that the count is the same without a former board.
            spend(board.steps)
        else:
            before = spent()
            board = _work_out(Board(state), state.version)
            board.steps = spent() - before
            if not board.has_looked_further:
                board.made_from = field
                # What cards in hand get is judged later, and from its source as that lay then.
                board.suits_any_pose = not (board.has_looked_at_poses or board.in_hand)
                board.suits_either_turn = not board.has_asked_whose_turn
        state.board, state.former_board = board, None
    return board


def in_hand(board: Board, thing: Thing) -> Iterator[Boon]:
    """What holds for a card in hand, by its own text and by the field's."""
    spend(2 + len(thing.facts.abilities.continuous))
    for ability in thing.facts.abilities.continuous:
        if ability.is_own and holds(board, ability.condition, Scope.of(thing)):
            yield from _counted(board, ability.boons, Scope.of(thing))
    for cards, boons, scope in board.in_hand:
        if board.fitting([thing], cards, scope):
            yield from _counted(board, boons, scope)


def _counted(board: Board, boons: Sequence[Boon], scope: Scope) -> Iterator[Boon]:
    for boon in boons:
        spend(1 if boon.has is not Has.COST else 10)
        is_counted = boon.has is Has.COST and (boon.times.each or boon.times.coin)
        yield replace(boon, number=boon.number * board.amount(boon.times, scope)) if is_counted else boon


def _work_out(board: Board, version: int) -> Board:
    abilities = _abilities(board)
    if not abilities:
        return board
    if [ability for ability, _ in abilities if ability.layers[0]]:
        abilities = _settle_texts(board, abilities)
    printed: _Abilities = []
    others: _Abilities = []
    for one in abilities:
        if one[0].layers[1]:
            (printed if one[0].is_keyword and version not in KEYWORDS_COME_LATE else others).append(one)
    last = [one for one in abilities if one[0].layers[2]]
    for some, layer in ((printed, 1), (others, 1), (last, 2)):
        if some:
            _give(board, some, layer)
    for ability, scope in abilities:
        if ability.target is None and holds(board, ability.condition, scope):
            board.duties += [
                (seat, bound(board, ability.boons[0], scope, False), scope.seat)
                for seat in players(ability.player, scope.seat)
            ]
        elif ability.target and ability.target.cards.area == HAND and holds(board, ability.condition, scope):
            board.in_hand.append((ability.target.cards, ability.boons, scope))
    return board


def _settle_texts(board: Board, abilities: _Abilities) -> _Abilities:
    """Immunity keeps a text from being lost, and a lost text gives nothing: not even immunity."""
    changes = {thing: len(thing.boons) for thing in board.characters}
    _give(board, abilities, 0, Has.IMMUNE)
    immunities = {thing: len(thing.boons) for thing in board.characters}
    _give(board, abilities, 0, Has.NO_TEXT)
    _give(board, _abilities(board), 0, Has.TEXT)
    for thing in board.characters:
        thing.boons = thing.boons[: changes[thing]] + thing.boons[immunities[thing] :]
    _give(board, _abilities(board), 0, Has.IMMUNE)
    # A gained text may take another's away.
    _give(board, _abilities(board), 0, Has.NO_TEXT)
    return _abilities(board)


def _give(board: Board, abilities: _Abilities, layer: int, only: Has | None = None) -> None:
    # All are judged before any is given, so that the order of the cards on the field never counts.
    losses: list[_Gain] = []
    gains: list[_Gain] = []
    for ability, scope in abilities:
        boons, this = ability.layers[layer], scope.this
        if not (boons and ability.target) or (
            ability.condition and not holds(board, ability.condition, scope)
        ):
            continue
        things = [this] if this and ability.is_own else board.targets(ability.target, scope)
        spend(2 * len(things) * len(boons))
        for thing in things:
            if thing.area not in FIELD or (thing.boons and this and board.has_towards(thing, _IMMUNE, this)):
                continue
            for boon in boons:
                if only is None or only is boon.has:
                    settled = bound(board, boon, scope, thing is this) if boon.has_references else boon
                    times = 1 if boon.is_once else board.amount(boon.times, scope)
                    (losses if boon.has in _LOSSES else gains).append((thing, settled, scope.seat, times))
    # For the same reason, traits are lost before any is gained.
    for thing, boon, by, times in losses + gains:
        thing.gain(boon, by, times)


def _abilities(board: Board) -> _Abilities:
    found = []
    for thing in board.characters + board.supports:
        if continuous := thing.abilities.continuous:
            scope = Scope.of(thing)
            for ability in continuous:
                found.append((ability, scope))
    for thing in board.lying:
        spend(len(thing.abilities.continuous))
        found += [(one, Scope.of(thing)) for one in thing.abilities.continuous if pile_of(one.condition)]
    spend(3 * len(found))
    return found
