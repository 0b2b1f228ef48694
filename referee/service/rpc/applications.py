"""Applications: from the link, through the private log, into the tournament.

No step spans the two logs. An application is first logged with its verdict, and then registered, which is
safe to repeat. It counts as admitted only once the tournament's log has it.
"""

import asyncio
from copy import deepcopy
from hashlib import sha256
from typing import NamedTuple
from weakref import WeakKeyDictionary

from referee.aside import aside
from referee.errors import BadInput, Refusal
from referee.files import text_of
from referee.limits import ID_CHARACTERS, REMARK_CHARACTERS
from referee.locales.wording import phrase, say
from referee.service.auth.tokens import Tokens, counted
from referee.service.failures import Exhausted, NotFound, RequestIdReused
from referee.service.logs.entry_log import Application, Entries, EntryLog
from referee.service.logs.fingerprints import fingerprint
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.service.rpc import applicants, uploads
from referee.service.rpc.applicants import APPROVED, AUTOMATIC, LAPSED, PENDING, REJECTED
from referee.service.rpc.faulty_forms import FaultyForms
from referee.text.typed import check_length, printable
from referee.tournament import limits
from referee.tournament.entry import edits, forms, sign_up
from referee.tournament.state import State
from referee.v1 import entry_service_pb2 as pb
from referee.v1.entry_pb2 import EntryRecord
from referee.v1.log_pb2 import ROLE_REFEREE
from referee.v1.tournament_pb2 import Entrant, Registration, TournamentCommand

_MINUTE_MS = 60_000
# The request id is what fetches a token again, so it must be too long to guess or to meet by chance.
_SHORTEST_REQUEST_ID = 16


class _Visit(NamedTuple):
    """What a link or a ticket leads to."""

    log: TournamentLog
    private: EntryLog
    application_id: str
    # Empty for a ticket.
    link_issue: str

    @property
    def state(self) -> State:
        return self.log.latest.state

    @property
    def application(self) -> Application | None:
        found = self.private.entries.applications.get(self.application_id)
        return (
            found
            if found is not None and applicants.counts(found, applicants.admitted_of(self.state))
            else None
        )

    def check_link(self) -> None:
        if self.link_issue != _issue_of(self.state):
            raise NotFound(say("This sign-up link has been replaced. Ask the organiser for the new one."))


class Applications:
    def __init__(self, tournaments: Tournaments, tokens: Tokens) -> None:
        self._tournaments = tournaments
        self._tokens = tokens
        self._faulty = FaultyForms(tournaments.clock)
        # An event checks strangers' decks one at a time, so they never take the threads that rounds need.
        self._checking: WeakKeyDictionary[TournamentLog, asyncio.Lock] = WeakKeyDictionary()

    def link_of(self, state: State) -> str:
        number = state.sign_up.link_number
        return self._tokens.mint("sign-up", state.setup.tournament_id, _issue_of(state)) if number else ""

    async def get(self, request: pb.GetSignUpRequest) -> pb.GetSignUpResponse:
        visit = await self._visit(request.link, request.request_id)
        response = pb.GetSignUpResponse()
        if (found := visit.application) is None:
            visit.check_link()
        try:
            if found is not None:
                await self._admit_by_itself(visit, found)
            sign_up.check_open(visit.state)
        except Refusal as refusal:
            response.refused.CopyFrom(refusal.as_data())
        except BadInput:
            pass  # It has lapsed, and signing up again names the problem.
        response.tournament.CopyFrom(await visit.log.summary())
        if (found := visit.application) is not None:
            response.application.CopyFrom(self._for_applicant(visit, found))
            is_waiting = found.verdict == PENDING
            response.may_change_deck = is_waiting and not edits.against_own_deck(
                visit.state, found.deck_changes
            )
        return response

    async def apply(self, request: pb.SignUpRequest, sender: str) -> pb.SignUpResponse:
        visit = await self._visit(request.link, request.request_id)
        if len(request.request_id) < _SHORTEST_REQUEST_ID:
            raise BadInput(
                say(
                    "Signing up needs a random request id of {shortest_request_id} characters or more.",
                    shortest_request_id=_SHORTEST_REQUEST_ID,
                )
            )
        response = pb.SignUpResponse(tournament_id=visit.state.setup.tournament_id)
        # Without the link, since a retry may come by a new one.
        form = pb.SignUpRequest(
            name=request.name, contact=request.contact, deck=request.deck, deck_file=request.deck_file
        )
        try:
            if (found := visit.application) is None:
                found = await self._take(visit, form, response, sender)
            if found.request_hash != fingerprint(form):
                raise RequestIdReused
            await self._admit_by_itself(visit, found)
        except Refusal as refusal:
            return pb.SignUpResponse(refused=refusal.as_data())
        except BadInput as error:
            return pb.SignUpResponse(problems=uploads.problems_of(error))
        response.application.CopyFrom(self._for_applicant(visit, found))
        return response

    async def change_deck(self, request: pb.ChangeDeckRequest) -> pb.ChangeDeckResponse:
        """Of an applicant who is waiting. Raises Refusal or BadInput."""
        visit = await self._visit(request.ticket, "")
        if visit.application is None:
            raise NotFound(say("This ticket has no application. Sign up again."))
        checked = await self.checked_deck(visit.log, request, visit.application.contact)

        def revise(entries: Entries) -> Application:
            revised = deepcopy(entries.applications[visit.application_id])
            if revised.verdict != PENDING:
                why = phrase("t.not_waiting", "Your application has been answered: look at it again.")
                raise Refusal("T-14", why)
            if against := edits.against_own_deck(visit.state, revised.deck_changes):
                raise Refusal("T-13", against)
            revised.deck = checked.entrant.deck
            revised.deck_changes += 1
            return revised

        if not request.dry_run:
            key = request.request_id and _digest(visit.application_id, request.request_id)
            await visit.private.put(revise, self._tournaments.clock(), key, fingerprint(request))
        return pb.ChangeDeckResponse(deck=checked.entrant.deck, notes=checked.notes)

    async def checked_deck(
        self, log: TournamentLog, request: pb.ChangeDeckRequest, contact: str
    ) -> forms.Checked:
        library = await self._tournaments.library_of(log.latest.state)
        async with self._checking.setdefault(log, asyncio.Lock()):
            return await aside(
                forms.new_deck, log.latest.state, request.deck, request.deck_file, library, text_of, contact
            )

    async def listed(self, log: TournamentLog) -> pb.ListApplicationsResponse:
        entries = (await self._tournaments.private_log(log)).entries
        state = (await log.level()).state
        terms = state.sign_up if state.sign_up.link_number else None
        shown = (await aside(applicants.for_organiser, state, entries)).values()
        return pb.ListApplicationsResponse(terms=terms, link=self.link_of(state), applications=shown)

    async def decide(
        self, log: TournamentLog, sender: TournamentCommand, request: pb.DecideApplicationRequest
    ) -> pb.Application:
        """Raises Refusal or BadInput."""
        private, now = await self._tournaments.private_log(log), self._tournaments.clock()
        check_length(request.reason, REMARK_CHARACTERS, say("The reason"))

        def revise(entries: Entries) -> Application:
            revised = deepcopy(applicants.named(log.latest.state, entries, request.application))
            if revised.verdict in (AUTOMATIC, APPROVED) and not request.approve:
                why = phrase("t.admitted", "That application has been accepted. Drop the player instead.")
                raise Refusal("T-14", why)
            revised.verdict = APPROVED if request.approve else REJECTED
            revised.reason = "" if request.approve else request.reason
            return revised

        before = await aside(applicants.named, log.latest.state, private.entries, request.application)
        if request.approve and before.verdict in (PENDING, REJECTED):
            # So that a refusal leaves no record.
            await self._register(log, sender, before, dry_run=True)
        found = await private.put(revise, now, request.request_id, sender.request_hash)
        if request.approve and found.verdict != REJECTED:
            await self._admit(log, private, sender, found, otherwise=PENDING)
        return (await aside(applicants.for_organiser, log.latest.state, private.entries))[found.id]

    async def _visit(self, link: str, request_id: str) -> _Visit:
        check_length(request_id, ID_CHARACTERS, say("The request id"))
        match self._tokens.claims(link.strip()):
            case ["sign-up", tournament_id, issue]:
                badge = None
                asked = request_id and self._tokens.derive_id(
                    "application", _digest(tournament_id, request_id)
                )
            case ["ticket", tournament_id, asked, *rest]:
                issue, badge = "", "".join(rest)
            case _:
                raise NotFound(
                    say("This is no sign-up link of this referee's. Check that it was copied whole.")
                )
        log = await self._tournaments.find(tournament_id)
        private = await self._tournaments.private_log(log)
        is_anothers = badge is not None and badge != private.entries.badges.get(asked)
        return _Visit(log, private, "" if is_anothers else asked, issue)

    async def _take(
        self, visit: _Visit, form: pb.SignUpRequest, response: pb.SignUpResponse, sender: str
    ) -> Application:
        visit.check_link()
        library = await self._tournaments.library_of(visit.state)
        given = Entrant(name=form.name, contact=form.contact, deck=form.deck)
        async with self._checking.setdefault(visit.log, asyncio.Lock()):
            # The very same request may have got in while this one waited.
            if (found := visit.application) is not None:
                return found
            sign_up.check_open(visit.state)
            self._check_rate(visit)
            with self._faulty.counting(visit.state.setup.tournament_id, sender):
                _check_contact(given)
                checked = await aside(forms.newcomer, visit.state, given, form.deck_file, library, text_of)
        response.notes.extend(checked.notes)
        entrant, now = checked.entrant, self._tournaments.clock()

        def revise(entries: Entries) -> Application:
            if (first := visit.application) is not None:
                return first
            self._check_rate(visit)
            new = Application(
                id=visit.application_id, name=entrant.name, contact=entrant.contact, time_ms=now
            )
            new.deck, new.request_hash = entrant.deck, fingerprint(form)
            # To refuse a known address would tell a stranger whose it is, so the organiser looks at it.
            needs_look = visit.state.sign_up.approval or applicants.Likenesses(visit.state, entries).of(new)
            new.verdict = PENDING if needs_look else AUTOMATIC
            return new

        return await visit.private.put(revise, now)

    def _check_rate(self, visit: _Visit) -> None:
        made, most = visit.private.entries.applications.values(), visit.state.sign_up.per_minute
        if len(made) >= limits.APPLICATIONS:
            why = phrase(
                "t.applications_full", "This event can take no more applications. Ask the organiser."
            )
            raise Refusal("T-14", why)
        now = self._tournaments.clock()
        if sum(abs(now - one.time_ms) < _MINUTE_MS for one in made) >= most:
            raise Exhausted(
                say("Too many are signing up: the limit is {most:,} a minute. Try again shortly.", most=most)
            )

    async def _admit_by_itself(self, visit: _Visit, found: Application) -> None:
        if found.verdict == AUTOMATIC:
            sender = TournamentCommand(role=ROLE_REFEREE)
            await self._admit(visit.log, visit.private, sender, found, otherwise=LAPSED)

    async def _admit(
        self,
        log: TournamentLog,
        private: EntryLog,
        sender: TournamentCommand,
        found: Application,
        otherwise: EntryRecord.Verdict.ValueType,
    ) -> None:
        """Raises Refusal or BadInput, having given the application the verdict `otherwise`."""

        def revise(entries: Entries) -> Application:
            revised = deepcopy(entries.applications[found.id])
            revised.verdict = otherwise
            return revised

        try:
            if found.id not in applicants.admitted_of(log.latest.state):
                await self._register(log, sender, found)
        except (Refusal, BadInput):
            # Another call may have admitted it just now.
            if found.id not in applicants.admitted_of(log.latest.state):
                await private.put(revise, self._tournaments.clock())
                raise

    async def _register(
        self, log: TournamentLog, sender: TournamentCommand, found: Application, *, dry_run: bool = False
    ) -> None:
        library = await self._tournaments.library_of(log.latest.state)

        def fill_in(state: State, command: TournamentCommand) -> None:
            entrant, pins, _ = forms.newcomer(state, Entrant(name=found.name, deck=found.deck), b"", library)
            entrant.application_id = found.id
            command.registration.CopyFrom(Registration(entrants=[entrant], pins=pins))

        anonymous = deepcopy(sender)
        anonymous.request_id, anonymous.request_hash = "", b""
        await (self._tournaments.rehearse if dry_run else self._tournaments.submit)(log, anonymous, fill_in)

    def _for_applicant(self, visit: _Visit, found: Application) -> pb.Application:
        state, badge = visit.state, visit.private.entries.badges[found.id]
        player = applicants.admitted_of(state).get(found.id)
        shown = applicants.as_shown(found, player)
        shown.ticket = self._tokens.mint(
            "ticket", state.setup.tournament_id, found.id, *[badge] * bool(badge)
        )
        if player is None:
            shown.deck = found.deck
        elif not player.tokens_replaced:
            shown.token, shown.deck = self._tournaments.token_of(state, player), player.deck
        return shown


def _issue_of(state: State) -> str:
    return counted(state.sign_up.link_number, state.link_badge, for_earlier_releases=not state.badge)


def _check_contact(given: Entrant) -> None:
    contact = given.contact.strip()
    if len(contact) > limits.CONTACT_CHARACTERS or printable(contact) != contact:
        raise BadInput(
            say("the contact is one line of {most} characters at most", most=limits.CONTACT_CHARACTERS)
        )


def _digest(*parts: str) -> str:
    return sha256("\n".join(parts).encode()).hexdigest()
