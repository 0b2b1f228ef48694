"""What a change to a tournament means to those who watch it."""

from copy import deepcopy
from dataclasses import replace

from referee.locales.wording import ENGLISH, speaking
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import State


def outline(snapshot: Snapshot) -> bytes:
    """Its summary without the running counts, to compare with another's."""

    def without_counts() -> bytes:
        shown = deepcopy(snapshot.summary)
        shown.seq = shown.players = shown.active_players = shown.open_tables = 0
        shown.record_hash = ""
        shown.lots.committed = shown.lots.opened = 0
        if shown.HasField("absent"):
            shown.absent = 0
        return shown.SerializeToString(deterministic=True)

    with speaking(ENGLISH):
        return snapshot.once("outline", without_counts)


def concerned(before: State, after: State) -> set[str] | None:
    """The ids of the players whose places may differ, or None if anybody's may."""
    rest = replace(
        after,
        players=before.players,
        rounds=before.rounds,
        match_count=before.match_count,
        reports_made=before.reports_made,
    )
    if rest != before or len(before.rounds) != len(after.rounds):
        return None
    found: set[str] = set()
    for old_tables, tables in zip(before.rounds, after.rounds, strict=True):
        if len(old_tables) != len(tables):
            return None
        for old, table in () if old_tables is tables else zip(old_tables, tables, strict=True):
            if old is not table:
                found |= {old.a, old.b, table.a, table.b}
    if before.players is not after.players:
        found |= {key for key, player in after.players.items() if before.players.get(key) != player}
    # A place shows the opponent's name and points too.
    for table in after.rounds[-1] if after.rounds and found else ():
        if table.a in found or table.b in found:
            found |= {table.a, table.b}
    return found - {""}
