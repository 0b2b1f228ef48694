"""The calls that change a tournament, once it is known who may make them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.aside import aside
from referee.errors import BadInput, Refusal, TooLarge
from referee.locales.wording import phrase, say
from referee.log.holders import read_fingerprint
from referee.service.background.reconciler import Reconciler
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.service.pacing import paced
from referee.service.rpc import uploads
from referee.service.rpc.signed_events import SignedEvents
from referee.tournament import league, limits, rounds, view
from referee.tournament.decide import decide
from referee.tournament.entry import check_in
from referee.tournament.state import Player, State, evolve
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_pb2 import Swap
from referee.v1.tournament_pb2 import TournamentCommand as Command
from referee.v1.tournament_pb2 import TournamentEvent as Event


class Changes:
    """Each takes the start of a command, which says who asks."""

    def __init__(self, tournaments: Tournaments, reconciler: Reconciler, signed: SignedEvents) -> None:
        self._signed = signed
        self._tournaments = tournaments
        self._reconciler = reconciler

    async def register(
        self, log: TournamentLog, sender: Command, request: pb.RegisterPlayersRequest
    ) -> pb.RegisterPlayersResponse:
        if request.roster and request.entrants:
            raise BadInput(say("Send a roster or entrants, not both."))
        reading = uploads.Reading()
        contacts: list[str] = []
        library = await self._tournaments.library_of(log.latest.state)
        private = await self._tournaments.private_log(log)

        def fill_in(state: State, command: Command) -> None:
            known = {who.id: private.entries.contact_of(who) for who in state.players.values()}
            found = reading.roster_of(state, request, library, known)
            contacts[:] = [entrant.contact for entrant in found.entrants.values()]
            command.registration.CopyFrom(found.registration())

        try:
            if request.dry_run:
                state, command = log.latest.state, Command()
                await aside(fill_in, state, command)
                state = await aside(evolve, state, await aside(decide, state, command))
            else:
                record = await self._tournaments.submit(
                    log, sender, fill_in, has_contacts=lambda: any(contacts)
                )
                command, state = record.command, log.latest.state
        except Refusal as refusal:
            return pb.RegisterPlayersResponse(refused=refusal.as_data())
        except BadInput as error:
            return pb.RegisterPlayersResponse(
                problems=uploads.problems_of(error),
                notes=uploads.as_data(reading.notes),
                layout=reading.layout,
            )
        players = [state.players[entrant.id] for entrant in command.registration.entrants]
        if not contacts:  # A retry: the first call may have been cut off between the two logs.
            contacts = await aside(uploads.contacts_again, state, players, request, library)
        by_id = {who.id: contact for who, contact in zip(players, contacts, strict=False)}
        if not request.dry_run:
            await private.keep_contacts(by_id, self._tournaments.clock())
        response = pb.RegisterPlayersResponse(notes=uploads.as_data(reading.notes), layout=reading.layout)
        if state.has_check_in and not state.rounds:
            response.notes.add(
                message=say("Check-in is open: whoever has not checked in is left out of round 1.")
            )
        async for who in paced(players):
            response.players.append(
                view.player(state, who) if request.dry_run else self.with_token(state, who)
            )
            response.players[-1].contact = by_id.get(who.id, "")
        return response

    async def replace_token(
        self, log: TournamentLog, sender: Command, request: pb.ReplacePlayerTokenRequest
    ) -> pb.ReplacePlayerTokenResponse:
        def fill_in(state: State, command: Command) -> None:
            command.replace_token = view.directory(state).find(request.player).id

        record = await self._tournaments.submit(log, sender, fill_in)
        state = log.latest.state
        return pb.ReplacePlayerTokenResponse(
            player=self.with_token(state, state.players[record.command.replace_token])
        )

    async def free_place(
        self, log: TournamentLog, sender: Command, request: pb.FreePlaceRequest
    ) -> pb.FreePlaceResponse:
        def fill_in(state: State, command: Command) -> None:
            freed = command.free_place
            freed.player_id = view.directory(state).find(request.player).id
            freed.reason, freed.fingerprint = request.reason, read_fingerprint(request.fingerprint)

        try:
            command = (await self._tournaments.submit(log, sender, fill_in)).command
        except Refusal as refusal:
            return pb.FreePlaceResponse(refused=refusal.as_data())
        await self._signed.free_seats(log, command)
        return pb.FreePlaceResponse(player=(await log.place(command.free_place.player_id)).player)

    async def close_entries(self, log: TournamentLog, sender: Command) -> pb.CloseEntriesResponse:
        sender.close_entries.SetInParent()
        try:
            await self._tournaments.submit(log, sender)
        except Refusal as refusal:
            return pb.CloseEntriesResponse(refused=refusal.as_data())
        return pb.CloseEntriesResponse(tournament=await log.summary())

    async def preview(
        self, log: TournamentLog, sender: Command, request: pb.PreviewRoundRequest
    ) -> pb.PreviewRoundResponse:
        command = Command(start_round=await aside(_start_round, log.latest.state, request.swaps, request.cut))
        try:
            await self._draw_lots(log, sender, command)
            state = log.latest.state
            events = await aside(decide, state, command, self._tournaments.clock())
        except Refusal as refusal:
            return pb.PreviewRoundResponse(refused=refusal.as_data())
        return await aside(_previewed, state, events)

    async def start_round(
        self, log: TournamentLog, sender: Command, request: pb.StartRoundRequest
    ) -> pb.StartRoundResponse:
        def fill_in(state: State, command: Command) -> None:
            command.start_round.CopyFrom(_start_round(state, request.swaps, request.cut))

        def check_preview_holds(events: Sequence[Event]) -> None:
            if request.preview_id not in ("", rounds.preview_id(events[0].round_started)):
                why = phrase(
                    "t.stale_preview", "These are no longer the pairings that were previewed. Preview again."
                )
                raise Refusal("T-2", why)

        try:
            if log.latest.state.settings.signed and not log.latest.state.drawn_seed:
                await aside(fill_in, log.latest.state, trial := Command())
                await self._draw_lots(log, sender, trial)
            record = await self._tournaments.submit(log, sender, fill_in, check_preview_holds)
        except Refusal as refusal:
            return pb.StartRoundResponse(refused=refusal.as_data())
        snapshot = await self._reconciler.settle(log)
        return pb.StartRoundResponse(
            round=await aside(view.round_of, snapshot.state, record.events[0].round_started.round),
            absent=await aside(_absent, snapshot.state, record.events),
        )

    async def _draw_lots(self, log: TournamentLog, sender: Command, start: Command) -> None:
        """They are drawn for good, so only for a round that can start."""
        state = log.latest.state
        if state.settings.signed and not state.drawn_seed:
            await aside(decide, replace(state, drawn_seed=b"any"), start, self._tournaments.clock())
            await self._signed.draw_lots(log, sender)

    async def move_deadline(
        self, log: TournamentLog, sender: Command, request: pb.MoveDeadlineRequest
    ) -> pb.MoveDeadlineResponse:
        def fill_in(state: State, command: Command) -> None:
            move = command.move_deadline
            move.round, move.deadline_ms = request.round or len(state.rounds), request.deadline_ms
            move.reason = request.reason

        try:
            await self._tournaments.submit(log, sender, fill_in)
        except Refusal as refusal:
            return pb.MoveDeadlineResponse(refused=refusal.as_data())
        return pb.MoveDeadlineResponse(tournament=await log.summary(), notes=league.notes(log.latest.state))

    def with_token(self, state: State, player: Player) -> pb.TournamentPlayer:
        shown = view.player(state, player)
        shown.token = self._tournaments.token_of(state, player)
        return shown


def _previewed(state: State, events: Sequence[Event]) -> pb.PreviewRoundResponse:
    started = events[0].round_started
    shown = view.round_of(evolve(state, events), started.round)
    for pairing in shown.pairings:
        pairing.match_id = ""
    return pb.PreviewRoundResponse(
        round=shown, preview_id=rounds.preview_id(started), absent=_absent(state, events)
    )


def _absent(state: State, events: Iterable[Event]) -> list[pb.TournamentPlayer]:
    changes = (event.status_changed for event in events if check_in.has_missed(event.status_changed))
    return [view.player(state, state.players[change.player_id]) for change in changes]


def _start_round(state: State, swaps: Iterable[Swap], cut: bool) -> Command.StartRound:
    """With each player named by id."""
    if len(swaps := list(swaps)) > limits.SWAPS:
        raise TooLarge(say("A round can have {most:,} swaps at most.", most=limits.SWAPS))
    players = view.directory(state)
    by_id = [Swap(player=players.find(swap.player).id, other=players.find(swap.other).id) for swap in swaps]
    return Command.StartRound(swaps=by_id, cut=cut)
