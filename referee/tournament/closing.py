"""The ruling that ends a match which its tournament has overtaken."""

from referee.games.seats import SEATS, other
from referee.locales.wording import phrase
from referee.tournament.state import DISQUALIFIED, State, Table
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Ruling


def ruling_for(state: State, table: Table) -> Ruling | None:
    """For a match at this table that is still on; None if it should be played out."""
    if table.result is not None:
        why = phrase("t.table_settled", "The tournament already has this table's result.").term
        if table.result.winner:
            return Ruling(kind=kinds.RULING_KIND_MATCH_LOSS, seat=other(table.result.winner), reason_code=why)
        kind = kinds.RULING_KIND_DOUBLE_LOSS if table.result.double_loss else kinds.RULING_KIND_AGREED_DRAW
        return Ruling(kind=kind, reason_code=why)
    if state.over:
        why = phrase(
            "t.finished_early", "The tournament was finished early, and this match doesn't count."
        ).term
        return Ruling(kind=kinds.RULING_KIND_AGREED_DRAW, reason_code=why)
    for seat in SEATS:
        change = state.players[table.player(seat)].change
        if change.status == DISQUALIFIED:
            code = change.reason_code if change.HasField("reason_code") else None
            return Ruling(
                kind=kinds.RULING_KIND_DISQUALIFICATION, seat=seat, reason=change.reason, reason_code=code
            )
    return None
