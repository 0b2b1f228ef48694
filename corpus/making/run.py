"""Makes a whole corpus."""

import asyncio
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from random import Random

from corpus.cases import Corpus
from corpus.forging.run import forge
from corpus.making import cards, costly
from corpus.making.decks import Format, Shelf
from corpus.making.drawing import drawn
from corpus.making.library import Library
from corpus.making.matches import BASH_AND_SMASH, PRECIOUS_MEMORIES, play_briefly, play_match
from corpus.making.recording import record
from corpus.making.server import Server
from corpus.making.sitting import Officials
from corpus.making.tournaments import PLANS, Event
from corpus.release import Release

_AT_ONCE = 6
_MATCHES_PER_TOURNAMENT = 120
_MATCHES_PER_LIBRARY_MATCH = 5
_MATCHES_PER_FORGERY_OF_A_KIND = 150
# Beyond the number asked for, while some card has not been played.
_MOST_EXTRA_MATCHES = 200


async def make(release: Release, folder: Path, matches: int, seed: int) -> list[str]:
    """Returns what it falls short in."""
    corpus = Corpus.create(folder, release.commit, release.protocol())
    with tempfile.TemporaryDirectory(prefix="referee-corpus-") as temporary:
        scratch, rng = Path(temporary), Random(seed)
        shelf = Shelf(
            cards.shipped(release), cards.written(), drawn(release, 20 + matches // 2, rng, scratch)
        )
        server = Server(release, scratch / "data")
        async with server.running() as organiser:
            judge = organiser.with_token((await organiser.judging.appoint("Floor")).token)
            run = _Run(corpus, server, Officials(organiser, judge), shelf, seed)
            missing = await run.play_library(matches) if release.has_library else []
            await run.play(matches)
            if release.has_budget:
                await run.play_costly()
        copies = 1 + matches // _MATCHES_PER_FORGERY_OF_A_KIND
        gaps = forge(release, corpus, server.signing_key, copies, rng, scratch)
    honest = [case for case in corpus.cases() if case.fails_at is None]
    print(
        f"{len(honest):,} honest files and {len(corpus.cases()) - len(honest):,} forged ones are in {folder}."
    )
    gaps += [f"No match has this: {feature}." for feature in missing]
    return gaps + [f"{card.label} was never played." for card in shelf.unplayed()]


class _Run:
    def __init__(self, corpus: Corpus, server: Server, officials: Officials, shelf: Shelf, seed: int) -> None:
        self._corpus, self._server, self._officials = corpus, server, officials
        self._shelf, self._seed = shelf, seed

    async def play(self, matches: int) -> None:
        interrupted = min(matches, 4 + matches // 100)
        await self._through_an_outage(interrupted)
        await _each(self._tournament, range(len(PLANS) + matches // _MATCHES_PER_TOURNAMENT))
        await _each(self._match, range(interrupted, matches))
        extra = range(matches, matches + _MOST_EXTRA_MATCHES)
        await _each(self._extra_match, (number for number in extra if self._shelf.unplayed()))

    async def play_library(self, matches: int) -> list[str]:
        """Returns the features that none has had."""
        library = Library(self._shelf.seen)
        await library.load(self._officials.organiser)

        async def play(number: int) -> None:
            match_id = await library.play_match(self._officials, Random(f"{self._seed} library {number}"))
            await self._keep(f"match-library-{number:04}", match_id, library.format)

        least = matches // _MATCHES_PER_LIBRARY_MATCH
        numbers = range(least + _MOST_EXTRA_MATCHES)
        await _each(play, (number for number in numbers if number < least or library.missing()))
        return library.missing()

    async def play_costly(self) -> None:
        for name, effect in costly.EFFECTS.items():
            match_id, agreed = await costly.play_costly(self._officials, effect, Random(self._seed))
            await self._keep(f"match-{name}", match_id, agreed)

    async def _through_an_outage(self, count: int) -> None:
        gate = asyncio.Barrier(count + 1)

        async def wait() -> None:
            await gate.wait()
            await gate.wait()

        async with asyncio.TaskGroup() as group:
            for number in range(count):
                group.create_task(self._match(number, wait))
            await gate.wait()
            await self._server.outage()
            await gate.wait()

    async def _match(self, number: int, outage: Callable[[], Awaitable[None]] | None = None) -> None:
        rng = Random(f"{self._seed} match {number}")
        match_id, agreed = await play_match(self._officials, self._shelf, _game(number), rng, outage)
        await self._keep(f"match-{number:04}", match_id, agreed)
        if number % 100 == 99:
            print(f"{number + 1:,} matches", file=sys.stderr)

    async def _extra_match(self, number: int) -> None:
        match_id, agreed = await play_briefly(self._officials, self._shelf, Random(f"{self._seed} {number}"))
        await self._keep(f"match-{number:04}", match_id, agreed)

    async def _keep(self, name: str, match_id: str, agreed: Format) -> None:
        organiser = self._officials.organiser
        case = await record(self._corpus, organiser, name, await organiser.export(match_id), agreed)
        self._shelf.seen.update(case.features)

    async def _tournament(self, number: int) -> None:
        rng = Random(f"{self._seed} tournament {number}")
        event = Event(self._officials, self._shelf, PLANS[number % len(PLANS)], rng)
        bundle = await event.run()
        await record(self._corpus, self._officials.organiser, f"bundle-{number:02}", bundle, event.format)


def _game(number: int) -> str:
    return BASH_AND_SMASH if number % 5 in (1, 3) else PRECIOUS_MEMORIES


async def _each(job: Callable[[int], Awaitable[None]], numbers: Iterable[int]) -> None:
    waiting = iter(numbers)

    async def work() -> None:
        for number in waiting:
            await job(number)

    async with asyncio.TaskGroup() as group:
        for _ in range(_AT_ONCE):
            group.create_task(work())
