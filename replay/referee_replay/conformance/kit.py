"""What the conformance suite needs to know of a game."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from random import Random

from referee.games.game import AnyGame
from referee.games.registry import find_game
from referee.games.seats import SEATS, Seat, Viewer
from referee.v1.match_service_pb2 import CreateMatchRequest
from referee_replay.conformance.local_match import LocalMatch


class Kit:
    """A game gives `game_id`, `golden` and `twins`. The other methods may do as they are."""

    game_id: str
    # A transcript of a whole match, with its timeline beside it. UPDATE_GOLDEN=1 writes both.
    golden: Path

    def twins(self, rng: Random, viewer: Viewer) -> tuple[LocalMatch, LocalMatch]:
        """Two matches of equal length that differ only in what the viewer can't see."""
        raise NotImplementedError("Write `twins`: only you know what the rules hide.")

    def new_match(self, rng: Random, **options: str) -> LocalMatch:
        """With a random legal setup."""
        decks = list(self.game.starter_decks().values()) or [""]
        players = [CreateMatchRequest.Player(name=name, deck=rng.choice(decks)) for name in ("Ann", "Bo")]
        request = CreateMatchRequest(game=self.game_id, players=players, options=options)
        return LocalMatch(request, rng.randbytes(32))

    def illegal(self, match: LocalMatch, seat: Seat, rng: Random) -> Iterable[str]:
        """Notations that the seat must be refused now. Override it if some legal actions aren't listed."""
        return sorted(set(self.probes(match, rng)) - set(match.legal(seat)))

    def probes(self, match: LocalMatch, rng: Random) -> Iterable[str]:
        """Notations to try, legal or not. By default, all that were on offer in some other match."""
        return self._ever_listed

    @property
    def game(self) -> AnyGame:
        return find_game(self.game_id)

    def _positions(self, seed: int) -> Iterator[tuple[LocalMatch, Random]]:
        match = self.new_match(rng := Random(seed))
        while match.state.result is None:
            yield match, rng
            match.play_randomly(rng, moves=1)

    def _played_out(self, seed: int) -> LocalMatch:
        match = self.new_match(rng := Random(seed))
        match.play_randomly(rng)
        return match

    @cached_property
    def _ever_listed(self) -> list[str]:
        return sorted(
            {one for match, _ in self._positions(99) for seat in SEATS for one in match.legal(seat)}
        )
