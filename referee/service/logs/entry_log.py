"""An event's private log: applications and contact details, which its own log and its bundle never hold."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from referee import limits
from referee.aside import aside
from referee.locales.wording import say
from referee.log.badges import badge_of
from referee.log.kinds import LogKind
from referee.service.failures import RequestIdReused
from referee.service.logs.cached_log import CachedLog
from referee.text.typed import check_length
from referee.tournament.state import Player
from referee.v1.entry_pb2 import EntryRecord

Application = EntryRecord.Application


class Entries(NamedTuple):
    # By id, oldest first.
    applications: Mapping[str, Application] = {}
    # From rosters, by the player's id.
    contacts: Mapping[str, str] = {}
    # Of the record that made each application.
    badges: Mapping[str, str] = {}

    def contact_of(self, player: Player) -> str:
        applied = self.applications.get(player.application_id)
        return self.contacts.get(player.id, "") if applied is None else applied.contact


class _EntriesKind(LogKind[EntryRecord, Entries]):
    """It is no evidence, so a record names no sender, and is its own event."""

    name = "entries"
    record_type = EntryRecord

    def _events(self, state: Entries | None, record: EntryRecord, now: int) -> tuple[()]:
        return ()

    def evolve(self, state: Entries | None, record: EntryRecord, past: Sequence[Entries] = ()) -> Entries:
        applications, contacts, badges = state or Entries()
        if record.HasField("application"):
            key = record.application.id
            badges = badges if key in badges else {**badges, key: badge_of(record)}
            return Entries({**applications, key: record.application}, contacts, badges)
        return Entries(applications, {**contacts, **record.contacts.by_player_id}, badges)

    def request_key(self, record: EntryRecord) -> str:
        return record.request_id


class EntryLog(CachedLog[EntryRecord, Entries]):
    kind = _EntriesKind()

    @property
    def entries(self) -> Entries:
        return self.state or Entries()

    def weight(self) -> int:
        applications, contacts, _ = self.entries
        return super().weight() + 3_000 * len(applications) + 300 * len(contacts)

    async def keep_contacts(self, by_player_id: Mapping[str, str], now: int) -> None:
        async def attempt(_: bool) -> None:
            known = self.entries.contacts
            if new := {key: one for key, one in by_player_id.items() if one != known.get(key, "")}:
                await self.append(EntryRecord(contacts=EntryRecord.Contacts(by_player_id=new)), now)

        if by_player_id:
            await self.change(attempt)

    async def put(
        self, revise: Callable[[Entries], Application], now: int, request_id: str = "", request: bytes = b""
    ) -> Application:
        """`revise` gives an application as it is to be. A retry gets it as it is, and does nothing."""
        check_length(request_id, limits.ID_CHARACTERS, say("The request id"))

        async def attempt(_: bool) -> Application:
            if seq := self.requests.get(request_id):
                first, _hash = await self.record_at(seq)
                if first.request_hash != request:
                    raise RequestIdReused
                return self.entries.applications[first.application.id]
            revised = await aside(revise, self.entries)
            if request_id or revised != self.entries.applications.get(revised.id):
                record = EntryRecord(request_id=request_id, request_hash=request, application=revised)
                await self.append(record, now)
            return revised

        return await self.change(attempt)
