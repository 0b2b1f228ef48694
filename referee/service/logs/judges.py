"""The appointed judges, kept in a log of their own."""

from collections.abc import Mapping

from referee import limits
from referee.match.setups import checked_name
from referee.service.clock import Clock
from referee.service.failures import AlreadyExists, Exhausted, NotFound, RequestIdReused
from referee.service.logs.cached_log import CachedLog
from referee.text.typed import check_length, quoted, suggestion
from referee.v1.log_pb2 import JudgeRecord
from referee_store.logs import Store


class Judges(CachedLog[JudgeRecord, Mapping[str, str]]):
    """The state is each sitting judge's name, by badge.

    A badge comes from the appointing record's salt, so no later appointment can revive a token.
    """

    record_type = JudgeRecord

    def __init__(self, store: Store, clock: Clock) -> None:
        super().__init__(store, "judges")
        self._clock = clock

    async def evolved(self, record: JudgeRecord) -> Mapping[str, str]:
        sitting = self.state or {}
        if record.HasField("appointed"):
            return {**sitting, _badge(record): record.appointed}
        return {badge: name for badge, name in sitting.items() if name != record.revoked}

    def request_key(self, record: JudgeRecord) -> str:
        return record.request_id

    async def sitting(self) -> Mapping[str, str]:
        await self.refresh()
        return self.state or {}

    async def appoint(self, name: str, request_id: str) -> str:
        """Returns the badge."""
        return _badge(
            await self._change(
                JudgeRecord(request_id=request_id, appointed=checked_name(name, "A judge's name"))
            )
        )

    async def revoke(self, name: str, request_id: str) -> None:
        await self._change(JudgeRecord(request_id=request_id, revoked=name))

    async def _change(self, record: JudgeRecord) -> JudgeRecord:
        check_length(record.request_id, limits.ID_CHARACTERS, "The request id")
        async with self.lock:
            while True:
                await self.catch_up()
                if seq := self.requests.get(record.request_id):
                    first, _ = await self.record_at(seq)
                    if (first.appointed, first.revoked) != (record.appointed, record.revoked):
                        raise RequestIdReused
                    return first
                self._check(record)
                if await self.append(record, self._clock()):
                    return record

    def _check(self, record: JudgeRecord) -> None:
        names = list((self.state or {}).values())
        if record.HasField("revoked"):
            if record.revoked not in names:
                raise NotFound(
                    f"There is no judge {quoted(record.revoked)}.{suggestion(record.revoked, names)}"
                )
        elif record.appointed in names:
            raise AlreadyExists(
                f"{quoted(record.appointed)} is a judge already. For a new token, revoke them first."
            )
        elif len(names) >= limits.JUDGES:
            raise Exhausted(f"There are {limits.JUDGES:,} judges, which is the limit.")


def _badge(record: JudgeRecord) -> str:
    return record.link.salt.hex()[:16]
