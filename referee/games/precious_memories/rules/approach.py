"""The approach phase (PM-17 to PM-20)."""

from referee.errors import Refusal
from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.effects.conditions import Deed
from referee.games.precious_memories.effects.vocabulary import Past
from referee.games.precious_memories.messages import MAIN, Action, Event, Flow
from referee.games.precious_memories.rules import field, refs
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.rules.triggers import deal_points, fire
from referee.games.seats import Seat, other
from referee.games.steps import spend
from referee.locales.wording import phrase

_SCORERS_KEYWORDS = (Has.ACTIVE, Has.NATURAL, Has.FORCEFUL, Has.ENDURING)


def open_window(draft: Draft, step: Flow.Step.ValueType) -> None:
    """PM-30: priority begins with the turn player."""
    draft.flow.step, draft.flow.priority, draft.flow.passes = step, draft.state.active, 0


def why_not_approach(board: Board, thing: Thing) -> Refusal | None:
    if thing.area != MAIN:
        why = phrase(
            "pm.approach_from_support", "{card} is in the support area, and can't approach.", card=thing
        )
        return Refusal("PM-9", why)
    if thing.marks.count("approached") > sum(boon.has is Has.AGAIN for boon, _ in thing.boons):
        why = phrase("pm.approached", "{card} has already approached in this turn.", card=thing)
        return Refusal("PM-19", why)
    if "arrived" in thing.marks and not thing.has(Has.ACTIVE):
        why = phrase(
            "pm.just_entered", "{card} entered in this turn, and can't approach until your next.", card=thing
        )
        return Refusal("PM-14", why)
    if thing.rested:
        why = phrase(
            "pm.approach_rested", "{card} is rested, and only a ready character can approach.", card=thing
        )
        return Refusal("PM-17", why)
    if thing.has(Has.CANT_APPROACH):
        why = phrase("pm.cant_approach", "An effect says that {card} can't approach.", card=thing)
        return Refusal("PM-31", why)
    for boon, _ in board.duties_about(thing, Has.BENCHED):
        return Refusal("PM-31", phrase("pm.cant_play", "An effect says that you {boon}.", boon=boon))
    for seat, boon, _ in board.duties:
        if seat == thing.seat and boon.has is Has.APPROACH_LIMIT:
            spend(1 + len(board.sides[seat - 1].history) // 8)
            gone = {card for past, card in board.sides[seat - 1].history if past is Past.APPROACHED}
            if len(gone - {thing.card}) >= boon.number:
                return Refusal("PM-31", phrase("pm.cant_play", "An effect says that you {boon}.", boon=boon))
    return None


def why_not_block(board: Board, thing: Thing) -> Refusal | None:
    forced = _forced_blockers(board)
    return _why_unable(board, thing) or (None if thing in forced else _must_block(forced))


def _forced_blockers(board: Board) -> list[Thing]:
    return [
        thing
        for thing in board.main(other(board.active))
        if thing.boons
        and board.attacker
        and board.has_towards(thing, (Has.MUST_BLOCK,), board.attacker)
        and not _why_unable(board, thing)
    ]


def _must_block(forced: list[Thing]) -> Refusal | None:
    if not forced:
        return None
    return Refusal("PM-31", phrase("pm.must_block", "An effect says that {card} must block.", card=forced[0]))


def _why_unable(board: Board, thing: Thing) -> Refusal | None:
    if thing.area != MAIN:
        why = phrase("pm.block_from_support", "{card} is in the support area, and can't block.", card=thing)
        return Refusal("PM-9", why)
    if thing.rested and not thing.has(Has.BLOCKS_RESTED):
        why = phrase("pm.block_rested", "{card} is rested, and only a ready character can block.", card=thing)
        return Refusal("PM-17", why)
    if thing.has(Has.CANT_BLOCK):
        why = phrase("pm.cant_block", "An effect says that {card} can't block.", card=thing)
        return Refusal("PM-31", why)
    for boon, _ in board.duties_about(thing, Has.NO_BLOCKERS):
        return Refusal("PM-31", phrase("pm.cant_play", "An effect says that you {boon}.", boon=boon))
    if board.attacker is None:
        return None
    for boon, by in thing.boons:
        if boon.has is Has.CANT_BLOCK_SOME and board.fitting(
            [board.attacker], boon.cards, Scope(by, by, thing)
        ):
            why = phrase("pm.unblockable", "An effect says that {card} {boon}.", card=thing, boon=boon)
            return Refusal("PM-31", why)
    spend(len(board.attacker.boons) + len(thing.boons) // 4)
    more = sum(boon.number for boon, _ in board.attacker.boons if boon.has is Has.MORE_NATURAL)
    for boon, by in board.attacker.boons:
        if boon.has is Has.NATURAL and thing.cost <= boon.number + more:
            why = phrase(
                "pm.natural",
                "{card} has Natural {cost}: a cost of {cost} or less can't block it.",
                card=board.attacker,
                cost=boon.number + more,
            )
            return Refusal("PM-31", why)
        if boon.has is Has.UNBLOCKABLE and board.fitting([thing], boon.cards, Scope(by, by, board.attacker)):
            why = phrase(
                "pm.unblockable", "An effect says that {card} {boon}.", card=board.attacker, boon=boon
            )
            return Refusal("PM-31", why)
    return None


def attackers(board: Board) -> list[Thing]:
    return [thing for thing in board.main(board.active) if not why_not_approach(board, thing)]


def blockers(board: Board) -> list[Thing]:
    return [thing for thing in board.main(other(board.active)) if not why_not_block(board, thing)]


def why_not_stop(board: Board) -> Refusal | None:
    if not (board.duties or any(thing.has(Has.MUST_APPROACH) for thing in board.characters if thing.boons)):
        return None
    able = attackers(board)
    if forced := [thing for thing in able if thing.has(Has.MUST_APPROACH)]:
        why = phrase("pm.must_approach", "An effect says that {card} must approach.", card=forced[0])
        return Refusal("PM-31", why)
    bound = any(seat == board.active and boon.has is Has.MUST_APPROACH_ONCE for seat, boon, _ in board.duties)
    if able and bound and not board.sides[board.active - 1].approached:
        why = phrase(
            "pm.must_approach_once", "An effect says that you must approach at least once in this turn."
        )
        return Refusal("PM-31", why)
    return None


def approach(draft: Draft, seat: Seat, action: Action) -> None:
    thing = _own(draft, seat, action.card)
    if refusal := why_not_approach(draft.board, thing):
        raise refusal
    draft.emit(seat, [thing.card], approached=Event.Approached())
    field.rest(draft, [] if thing.has(Has.APPROACHES_READY) else [thing], True, "PM-17")
    fire(draft, Happening.APPROACHES, draft.board.attacker)
    open_window(draft, Flow.STEP_BEFORE_BLOCK)


def block(draft: Draft, seat: Seat, action: Action) -> None:
    thing = _own(draft, seat, action.card)
    if refusal := why_not_block(draft.board, thing):
        raise refusal
    draft.emit(seat, [thing.card], blocked=Event.Blocked())
    field.rest(draft, [] if thing.rested or thing.has(Has.BLOCKS_READY) else [thing], True, "PM-17")
    fire(draft, Happening.BLOCKED, draft.board.attacker, draft.board.blocker)
    fire(draft, Happening.BLOCKS, draft.board.blocker, draft.board.attacker)
    open_window(draft, Flow.STEP_BEFORE_JUDGMENT)


def why_not_let_through(board: Board) -> Refusal | None:
    if board.attacker and board.attacker.has(Has.MUST_BE_BLOCKED) and blockers(board):
        why = phrase("pm.must_be_blocked", "An effect says that {card} must be blocked.", card=board.attacker)
        return Refusal("PM-31", why)
    return _must_block(_forced_blockers(board))


def let_through(draft: Draft) -> None:
    if refusal := why_not_let_through(draft.board):
        raise refusal
    if draft.board.attacker:
        fire(draft, Happening.UNBLOCKED, draft.board.attacker)
    # Its triggers come before the point, which they may change.
    if draft.flow.triggers:
        draft.flow.step = Flow.STEP_UNBLOCKED
    else:
        score(draft)


def score(draft: Draft) -> None:
    attacker = draft.board.attacker
    if (
        attacker
        and not attacker.has(Has.NO_POINTS)
        and (count := _points_of(attacker))
        and not fire(draft, Happening.WOULD_SCORE, attacker)
    ):
        keywords = [boon for boon, _ in attacker.boons if boon.has in _SCORERS_KEYWORDS]
        scored = Event.Scored(traits=sorted(attacker.traits))
        scored.keywords.extend(boon.written for boon in keywords if boon.written)
        scored.trees.extend(boon.term for boon in keywords if not boon.written)
        draft.emit(attacker.seat, [attacker.card], scored=scored)
        deal_points(draft, other(attacker.seat), count, attacker.has(Has.DEALS_FACE_DOWN), "PM-17")
        fire(draft, Happening.SCORES, draft.board.attacker)
    open_window(draft, Flow.STEP_AFTER_APPROACH)


def _points_of(attacker: Thing) -> int:
    count = max((boon.number for boon, _ in attacker.boons if boon.has is Has.DEALS), default=1)
    return count + sum(boon.has is Has.DEALS_MORE for boon, _ in attacker.boons)


def judge(draft: Draft) -> None:
    attacker, blocker = draft.board.attacker, draft.board.blocker
    if attacker and blocker:  # PM-20
        hold_judgment(draft, attacker, blocker, in_approach=True)
    open_window(draft, Flow.STEP_AFTER_APPROACH)


def hold_judgment(draft: Draft, one: Thing, foe: Thing, in_approach: bool) -> list[Thing]:
    """PM-18. Returns those that are knocked out."""
    ap, dp, their_ap, their_dp = (max(0, value) for value in (one.ap, one.dp, foe.ap, foe.dp))
    judged = Event.Judged(attacker_ap=ap, attacker_dp=dp, blocker_ap=their_ap, blocker_dp=their_dp)
    draft.emit(one.seat, [one.card, foe.card], judged=judged)
    fire(draft, Happening.JUDGED, one, foe)
    fire(draft, Happening.JUDGED, foe, one)
    beaten = [
        it
        for it, by in ((one, foe), (foe, one))
        if _beats(by, it)
        and not (it.has(Has.SURVIVES_JUDGMENT) or draft.board.has_towards(it, (Has.OUTLASTS,), by))
    ]
    doomed = field.doomed_among(draft, beaten, in_approach)
    for winner, loser, happening in (
        (one, foe, Happening.BEATS_BLOCKER),
        (foe, one, Happening.BEATS_ATTACKER),
    ):
        if loser in doomed and not loser.has(Has.RETURNS):
            draft.credit(winner, Deed.AT_JUDGMENT, loser.owner)
            draft.credit(winner, Deed.AS_BLOCKER, loser.owner, in_approach and loser is foe)
            fire(draft, (*[happening] * in_approach, Happening.BEATS), winner, loser)
    return field.fall(draft, doomed, in_approach)


def _beats(thing: Thing, foe: Thing) -> bool:
    """PM-18, PM-39."""
    return max(0, foe.dp) <= max(0, thing.ap) or (thing.has(Has.FORCEFUL) and thing.ap >= field.KEYWORD_FLOOR)


def _own(draft: Draft, seat: Seat, word: str) -> Thing:
    thing = refs.find(word, draft.board.field(seat), seat)
    if thing is None:
        raise Refusal("PM-17", phrase("pm.not_in_main", "{word} is not in your main area.", word=word))
    return thing
