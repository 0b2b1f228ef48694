"""Whether an "if" or a "while" holds."""

from collections.abc import Iterable

from referee.games.precious_memories.effects.conditions import (
    Broke,
    Condition,
    Count,
    Done,
    Fits,
    HoldsCoins,
    InPhase,
    Lies,
    Not,
    Or,
    Outnumber,
    PaidWith,
    Scored,
    Seen,
    Test,
    Together,
    Total,
    Variety,
    WhoseTurn,
)
from referee.games.precious_memories.effects.targets import Amount, Target
from referee.games.precious_memories.effects.vocabulary import NOTED
from referee.games.precious_memories.messages import (
    MAIN,
    PHASES,
)
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.history import as_printed, doers, history
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.seats import SEATS, other
from referee.games.steps import spend


def holds(board: Board, condition: Condition, scope: Scope) -> bool:
    for test in condition:
        spend(4)
        if not _passes(board, test, scope):
            return False
    return True


def _passes(board: Board, test: Test, scope: Scope) -> bool:
    match test:
        case WhoseTurn():
            board.has_asked_whose_turn = True
            return (board.active == scope.seat) == test.own
        case Count():
            return test.bound.holds(board.count(test.cards, scope))
        case Fits(target=Target(reference=reference)) if reference in NOTED:
            return bool(board.fitting(board.recall(reference, scope), test.cards, scope))
        case Fits():
            return bool(board.fitting(board.targets(test.target, scope), test.cards, scope))
        case Scored():
            return bool(board.fitting(list(_scorers(board)), test.cards, scope))
        case InPhase():
            return board.phase == PHASES[test.phase]
        case Seen():
            return test.bound.holds(
                len(board.fitting(history(board, test.past, test.cards, scope), test.cards, scope))
            )
        case Done():
            found = doers(board, scope.seat if test.own else other(scope.seat), test.deeds)
            return test.bound.holds(len(board.fitting(found, test.by, scope)))
        case Together():
            return test.bound.holds(board.count(test.one, scope) + board.count(test.other, scope))
        case Variety():
            return test.bound.holds(board.variety(test.aspect, test.cards, scope))
        case Total():
            return test.bound.holds(board.amount(Amount(each=test.cards, measure=test.measure), scope))
        case Lies():
            return scope.this is not None and scope.this.area == test.area and not scope.this.face_down
        case PaidWith():
            paid = [(card, scope.seat) for card in scope.paid_with]
            return test.bound.holds(len(board.fitting(as_printed(board, paid), test.cards, scope)))
        case Not():
            return not holds(board, test.condition, scope)
        case Or():
            return holds(board, test.one, scope) or holds(board, test.other, scope)
        case Broke():
            return scope.broke
        case Outnumber():
            return board.count(test.more, scope) >= board.count(test.fewer, scope) + test.by
        case HoldsCoins():
            purse = dict(board.sides[(scope.seat if test.own else other(scope.seat)) - 1].coins)
            return test.coins.bound.holds(purse.get(test.coins.coin.kind, 0))
    return False


def _scorers(board: Board) -> Iterable[Thing]:
    """Each as it was when it dealt its points."""
    for seat, side in zip(SEATS, board.sides, strict=True):
        for scorer in side.scorers:
            spend(3 + len(scorer.keywords))
            thing = Thing(board.cards[scorer.card], seat, MAIN)
            thing.traits = frozenset(scorer.traits)
            thing.boons = tuple((boon, seat) for boon in scorer.keywords)
            yield thing
