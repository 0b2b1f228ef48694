"""Rebuilds the indexes from the logs, one log at a time, so that referees can go on."""

import asyncio

from referee.locales.wording import say
from referee.log.kinds import spoken
from referee.service.failures import UNREADABLE, Archived, Unjudgeable
from referee.service.logs.cached_log import MOST_RACES
from referee.service.logs.registry import LOG_TYPES, log_type_of
from referee.text.prose import paragraph
from referee_admin.outcome import Outcome, batches
from referee_store import maintenance
from referee_store.logs import Store, Tip
from referee_store.steadiness import steady

INDEXES = [index for log_type in LOG_TYPES for index in log_type.kind.indexes]


async def rebuild_indexes(store: Store) -> Outcome:
    """Work that was done already is listed again. It is safe to repeat, and a referee soon ticks it off."""
    outcome = Outcome.counting("indexed")
    async with steady(store):
        names = await maintenance.clear_for_indexing(store, INDEXES) | set(await maintenance.log_names(store))
        for batch in batches(sorted(names)):
            await asyncio.gather(*(_index(store, name, outcome) for name in batch))
    return outcome


async def _index(store: Store, name: str, outcome: Outcome) -> None:
    log_type = log_type_of(name)
    log = log_type(store, name) if log_type else None
    for _ in range(MOST_RACES):
        tip, scores = Tip(), {}
        try:
            if log is not None:
                await log.refresh()
                tip = Tip(log.head.seq, log.head.hash)
                scores = {} if log.state is None else dict(log.kind.scores(log.state))
        except Archived:
            pass
        except UNREADABLE as error:
            advice = say("It is in no list until `referee admin reindex` is run where it can be judged.")
            outcome.problems.append(paragraph(str(error), advice * isinstance(error, Unjudgeable)))
            return
        is_set = await maintenance.set_scores(store, name, tip, dict.fromkeys(INDEXES) | scores)
        if is_set or log is None:
            outcome.counts["indexed"] += bool(scores)
            return
    outcome.problems.append(say("The log of {name} kept changing. Run this again.", name=spoken(name)))
