"""A backup: gzipped JSON Lines. It is a stored format, which docs/backups.md describes."""

import gzip
import json
import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from referee.errors import BadInput
from referee.files import cause_of, sync_folder, writing_whole
from referee.locales.wording import say
from referee.match.kind import MATCH
from referee.service.library import libraries
from referee.tournament.kind import TOURNAMENT
from referee_admin.outcome import Outcome
from referee_store.keys import stream_keys
from referee_store.logs import Entry
from referee_store.maintenance import Marker, WholeLog

FORMAT = "referee-backup"
VERSION = 1

_COUNTED = {MATCH.name: "matches", TOURNAMENT.name: "tournaments"}
_LONGEST_HEADER_BYTES = 1024 * 1024
_LONGEST_LINE_BYTES = 512 * 1024 * 1024


class Secrets(NamedTuple):
    # The content of keys.json.
    keys: Any
    # Empty if the data folder keeps none.
    organiser_token: str
    # Given up with `adopt-keys`. The archive may have files that they sealed.
    lost_public_keys: tuple[str, ...] = ()


class ArchivedLog(NamedTuple):
    name: str
    marker: Marker


Item = WholeLog | ArchivedLog


@contextmanager
def writing(path: Path, secrets: Secrets, problems: list[str]) -> Iterator[Callable[[Item], None]]:
    """The file appears once all is written, and only its owner can read it.

    If there are `problems` by then, it names them, and is at `partial_path` instead.
    """
    if path.exists() and not path.is_file():
        raise BadInput(say("Can't write {path}: it is not a file.", path=path))
    logs = 0

    def write_line(**fields: object) -> None:
        packed.write(json.dumps(fields, separators=(",", ":")).encode() + b"\n")

    def write(item: Item) -> None:
        nonlocal logs
        logs += 1
        if isinstance(item, ArchivedLog):
            write_line(log=item.name, archived=item.marker.text, expires_ms=item.marker.expires_ms)
        else:
            records, refusals = (
                [[entry.hash.hex(), b64encode(entry.data).decode()] for entry in chain]
                for chain in (item.main, item.side)
            )
            write_line(log=item.name, records=records, refusals=refusals)

    with (
        writing_whole(path, instead=lambda: partial_path(path) if problems else None) as file,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed,
    ):
        write_line(format=FORMAT, version=VERSION, time_ms=time.time_ns() // 1_000_000, **secrets._asdict())
        yield write
        write_line(logs=logs, **({"problems": problems} if problems else {}))
    sync_folder(path.parent)


def partial_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")


def read_secrets(path: Path) -> Secrets:
    with _opened(path) as (secrets, _):
        return secrets


def read_items(path: Path, on_problem: Callable[[str], None] = lambda _: None) -> Iterator[Item]:
    """Only its end tells that the file was whole: raises BadInput if not."""
    with _opened(path) as (_, file):
        logs = 0
        while "log" in (fields := json.loads(file.readline(_LONGEST_LINE_BYTES))):
            logs += 1
            yield _item(fields)
        # Reading on to the end checks gzip's checksum.
        if fields["logs"] != logs or file.read(1):
            raise ValueError
        for problem in fields.get("problems", ()):
            on_problem(say("When this backup was taken: {problem}", problem=problem))


def _item(fields: Any) -> Item:
    name = fields["log"]
    stream_keys(name)
    if "archived" in fields:
        return ArchivedLog(name, Marker(str(fields["archived"]), int(fields["expires_ms"])))
    main, side = (
        [Entry(bytes.fromhex(stated), b64decode(data, validate=True)) for stated, data in fields[chain]]
        for chain in ("records", "refusals")
    )
    return WholeLog(name, main, side)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Secrets, gzip.GzipFile]]:
    header = None
    try:
        with gzip.GzipFile(path, "rb") as file:
            first = json.loads(file.readline(_LONGEST_HEADER_BYTES))
            if first["format"] != FORMAT:
                raise ValueError
            header = first
            if header["version"] > VERSION:
                raise BadInput(
                    say(
                        "{path} has format version {version}: it needs a later referee.",
                        path=path,
                        version=header["version"],
                    )
                )
            lost = tuple(map(str, header.get("lost_public_keys", ())))
            yield Secrets(header["keys"], str(header["organiser_token"]), lost), file
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, RecursionError) as error:
        if header is None and not isinstance(error, EOFError | zlib.error):
            raise BadInput(
                say("{path} is not a backup, gzipped as `referee admin backup` writes it.", path=path)
            ) from None
        raise BadInput(say("{path} is damaged or cut short.", path=path)) from None
    except OSError as error:
        raise BadInput(say("Can't read {path}: {cause}.", path=path, cause=cause_of(error))) from None


def is_library(log: WholeLog) -> bool:
    return log.name.partition(":")[0] == libraries.KIND


def new_outcome() -> Outcome:
    return Outcome.counting("matches", "tournaments", "archived_matches", "records", "refusals")


def count(item: Item, outcome: Outcome) -> None:
    if isinstance(item, ArchivedLog):
        outcome.counts["archived_matches"] += 1
        return
    if is_library(item):
        outcome.counts["card_libraries"] += 1
        return
    if kind := _COUNTED.get(item.name.partition(":")[0]):
        outcome.counts[kind] += 1
    outcome.counts.update(records=len(item.main), refusals=len(item.side))
