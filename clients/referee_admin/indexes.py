"""Rebuilds the indexes from the logs, one log at a time, so that referees can go on."""

import asyncio
from collections.abc import Callable, Mapping

from referee.service.failures import Archived, DamagedLog
from referee.service.logs.cache import AnyLog
from referee.service.logs.match_log import CALLS, DEADLINES, MATCHES, UNREPORTED, MatchLog
from referee.service.logs.tournament_log import OWING, TOURNAMENTS, TournamentLog
from referee_admin.outcome import Outcome, batches, spoken
from referee_store import maintenance
from referee_store.errors import Damaged
from referee_store.logs import Store, Tip

INDEXES = (MATCHES, DEADLINES, CALLS, UNREPORTED, TOURNAMENTS, OWING)
_INDEXED_KINDS: Mapping[str, Callable[[Store, str], AnyLog]] = {
    "match": MatchLog,
    "tournament": TournamentLog,
}
_MOST_RACES = 200


async def rebuild_indexes(store: Store) -> Outcome:
    """Work that was done already is listed again. It is safe to repeat, and a referee soon ticks it off."""
    outcome = Outcome.counting("indexed")
    names = await maintenance.clear_for_indexing(store, INDEXES) | set(await maintenance.log_names(store))
    for batch in batches(sorted(names)):
        await asyncio.gather(*(_index(store, name, outcome) for name in batch))
    return outcome


async def _index(store: Store, name: str, outcome: Outcome) -> None:
    kind = _INDEXED_KINDS.get(name.partition(":")[0])
    log = kind(store, name) if kind else None
    for _ in range(_MOST_RACES):
        tip, scores = Tip(), {}
        try:
            if log is not None:
                await log.refresh()
                tip = Tip(log.head.seq, log.head.hash)
                scores = {} if log.state is None else dict(log.indexes(log.state))
        except Archived:
            pass
        except (DamagedLog, Damaged) as error:
            outcome.problems.append(str(error))
            return
        is_set = await maintenance.set_scores(store, name, tip, dict.fromkeys(INDEXES) | scores)
        if is_set or log is None:
            outcome.counts["indexed"] += bool(scores)
            return
    outcome.problems.append(f"The log of {spoken(name)} kept changing. Run this again.")
