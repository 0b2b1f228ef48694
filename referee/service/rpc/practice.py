"""Practice games. Anyone may start one, so what they can take of the store is bounded."""

import asyncio

from referee import limits
from referee.errors import BadInput
from referee.games.game import AnyGame
from referee.games.registry import find_game
from referee.locales.wording import Saying, say, translated
from referee.match.kind import MATCH
from referee.match.practice import ID_PREFIX, PRACTICES
from referee.service.auth.tokens import Tokens
from referee.service.failures import Exhausted, Forbidden, NotFound
from referee.service.logs.matches import Matches
from referee.text.typed import quoted
from referee.v1.match_pb2 import TimeControl
from referee.v1.match_service_pb2 import CreateMatchRequest, StartPracticeRequest

_SHORTEST_REQUEST_ID = 16
# Long enough to read the rules in. It ends an abandoned game, which can then be archived.
_MOVE_SECONDS = 30 * 60
_MINUTE_MS = 60_000
# A refusal stands for so long, so that a flood doesn't reach the store.
_REFUSAL_MS = 1_000
_BUSY = Saying("Many practice games have just been started. Try again in a minute.")
_FULL = Saying("This referee holds as many practice games as it may. Ask the organiser to archive them.")
_HAS_ITS_SHARE = Saying(
    "Your network has as many practice games as one may. Ask the organiser to archive them."
)
# One address has these parts of the limits. They are large, since a whole hall may have one address.
_SHARE_OF_A_MINUTE = 1 / 2
_SHARE_OF_ALL = 1 / 5


class Practice:
    def __init__(self, matches: Matches, tokens: Tokens, is_allowed: bool) -> None:
        self.is_allowed = is_allowed
        self._matches = matches
        self._tokens = tokens
        self._turn = asyncio.Lock()
        # When each stored game began, as last listed; and who started those that this process made.
        self._began: dict[str, int] = {}
        self._listed_at = 0
        self._senders: dict[str, str] = {}

    async def start(self, request: StartPracticeRequest, sender: str) -> str:
        """Returns the match's id. An empty `sender` has only the limits of all."""
        wanted = _match_for(request)
        if not self.is_allowed:
            raise Forbidden(say("The organiser hasn't allowed practice games here."))
        if 0 < len(request.request_id) < _SHORTEST_REQUEST_ID:
            raise BadInput(
                say(
                    "Others could guess this request id. Use {least} random characters or more.",
                    least=_SHORTEST_REQUEST_ID,
                )
            )
        match_id = ID_PREFIX + self._tokens.derive_id("practice", request.request_id)[len(ID_PREFIX) :]
        async with self._turn:
            try:
                await self._matches.find(match_id)  # A retry needs no room.
            except NotFound:
                await self._check_room(sender)
                self._senders[MATCH.log_name(match_id)] = sender
            await self._matches.create(wanted, match_id)
        return match_id

    async def _check_room(self, sender: str) -> None:
        """Counted in the store, so that neither a restart nor more processes make more room."""
        now = self._matches.clock()
        if abs(now - self._listed_at) >= _REFUSAL_MS or not self._refusal(sender, now):
            stored = await self._matches.cache.store.listed(PRACTICES, limits.PRACTICE_MATCHES)
            self._began, self._listed_at = {one.log: one.score for one in stored}, now
            self._senders = {log: who for log, who in self._senders.items() if log in self._began}
        if refusal := self._refusal(sender, now):
            raise Exhausted(str(refusal))

    def _refusal(self, sender: str, now: int) -> Saying | None:
        own = {log for log, who in self._senders.items() if sender and who == sender}
        recent = {log for log, began in self._began.items() if abs(now - began) < _MINUTE_MS}
        if len(self._began) >= limits.PRACTICE_MATCHES:
            return _FULL
        if len(own) >= limits.PRACTICE_MATCHES * _SHARE_OF_ALL:
            return _HAS_ITS_SHARE
        most = limits.PRACTICE_MATCHES_PER_MINUTE
        return _BUSY if len(recent) >= most or len(own & recent) >= most * _SHARE_OF_A_MINUTE else None


def _match_for(request: StartPracticeRequest) -> CreateMatchRequest:
    game = find_game(request.game)
    match = CreateMatchRequest(game=game.id, time_control=TimeControl(move_seconds=_MOVE_SECONDS))
    own, bots = _decks(game, request.deck)
    match.players.add(name=request.name or "Guest", deck=own)
    match.players.add(name=request.bot_name or "Bot", deck=bots)
    return match


def _decks(game: AnyGame, name: str) -> tuple[str, str]:
    starters = game.starter_decks()
    if name and name not in starters:
        raise BadInput(
            say("{game} has no starter deck {name}.", game=translated(game.title), name=quoted(name))
        )
    lists, at = list(starters.values()) or [""], list(starters).index(name) if name else 0
    return lists[at], lists[(at + 1) % len(lists)]
