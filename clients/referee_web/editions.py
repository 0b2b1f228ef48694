"""What static/pages/board.js reads: the public page's data whole, or what changed since the last edition.

Its long lists come as parts. A part is a row, or [start, count] for rows of the list that the page has.
"""

import json
from collections.abc import Iterable, Sequence
from copy import deepcopy

from google.protobuf.message import Message

from referee.v1.tournament_service_pb2 import GetStandingsResponse, Tournament, TournamentRound
from referee_web import wire


class _Rows:
    """Only the rows that the list before it lacks are encoded."""

    def __init__(self, rows: Iterable[Message], before: "_Rows | None") -> None:
        self._texts: list[str] = []
        self._places: dict[bytes, int] = {}
        parts: list[str | list[int]] = []
        for row in rows:
            key = row.SerializeToString()
            at = before._places.get(key) if before else None
            self._places[key] = len(self._texts)
            if before is None or at is None:
                self._texts.append(_text(wire.as_json(row)))
                parts.append(self._texts[-1])
                continue
            self._texts.append(before._texts[at])
            if parts and isinstance(run := parts[-1], list) and sum(run) == at:
                run[1] += 1
            else:
                parts.append([at, 1])
        self.whole = _list(self._texts)
        self.change = _list([part if isinstance(part, str) else _text(part) for part in parts])


class Edition:
    def __init__(
        self,
        tournament: Tournament,
        ranked: GetStandingsResponse,
        live: TournamentRound,
        before: "Edition | None",
    ) -> None:
        self.number: int = before.number + 1 if before else 1
        ranked, live = deepcopy(ranked), deepcopy(live)
        # One result moves many ranks, which the page can count; and it shows no table's clocks or calls.
        for line in ranked.standings:
            line.ClearField("rank")
        for pairing in live.pairings:
            pairing.ClearField("clocks")
            pairing.ClearField("open_calls")
        lists: dict[str, Iterable[Message]] = {
            "standings": ranked.standings,
            "pairings": live.pairings,
            "bracket": ranked.bracket,
        }
        self._lists: dict[str, _Rows] = {
            name: _Rows(rows, before._lists[name] if before else None) for name, rows in lists.items()
        }
        facts = {"tournament": wire.as_json(tournament), "making_cut": list(ranked.making_cut)}
        if live.HasField("clocks"):
            facts["clocks"] = wire.as_json(live.clocks)
        self.whole = _message(facts, {name: rows.whole for name, rows in self._lists.items()})
        self.change = _message(facts, {name: rows.change for name, rows in self._lists.items()})


def _message(facts: wire.Json, lists: dict[str, str]) -> bytes:
    fields = {name: _text(value) for name, value in facts.items()} | lists
    joined = ",".join(f'"{name}":{text}' for name, text in fields.items())
    return f'{{"data":{{{joined}}}}}'.encode()


def _list(texts: Sequence[str]) -> str:
    return f"[{','.join(texts)}]"


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
