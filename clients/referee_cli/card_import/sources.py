"""From the files and folders that were named to their records."""

import os
from pathlib import Path

from referee.errors import BadInput, TooLarge
from referee.files import cause_of, opened, read_bytes, text_of
from referee.games.precious_memories.importing import from_json, from_sheets
from referee.games.precious_memories.importing.findings import Fault, Findings, Place
from referee.games.precious_memories.importing.records import MAX_RECORDS, Record
from referee.locales.wording import say
from referee.text.typed import quoted
from referee_cli.cards import SET_BYTES

_JSON = (".json", ".jsonl", ".ndjson")
_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def files_in(source: Path, findings: Findings) -> list[Path]:
    """Of a folder, its JSON files at any depth. Raises BadInput if there is no such source."""
    if not source.exists():
        raise BadInput(say("Can't read {source}: there is no such file or folder.", source=source))
    if not source.is_dir():
        return [source]

    def unreadable(error: OSError) -> None:
        findings.problems.append(
            Fault(Place(error.filename), say("can't be read: {cause}", cause=cause_of(error)))
        )

    files: list[Path] = []
    for folder, folders, names in os.walk(source, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in _JSON:
                files.append(path)
            elif path.suffix.lower() in _SHEETS:
                findings.note(
                    say("A spreadsheet is read only when it is named as a source. Passed over"), str(path)
                )
        if len(files) > MAX_RECORDS:
            raise TooLarge(
                say(
                    "{source} has too many JSON files: the limit is {max_records:,}.",
                    source=source,
                    max_records=MAX_RECORDS,
                )
            )
    if not files:
        findings.problems.append(Fault(Place(str(source)), say("the folder holds no JSON file")))
    return files


def read(path: Path, findings: Findings, is_named: bool, encoding: str = "") -> list[Record]:
    """A file that was not named, but found in a folder, need not hold cards."""
    before = len(findings.problems)
    try:
        records = _records(path, encoding, findings)
    except BadInput as error:
        findings.problems += from_sheets.faults_of(error, str(path))
        return []
    if not records and len(findings.problems) == before:
        if is_named:
            findings.problems.append(Fault(Place(str(path)), say("it holds no card")))
        else:
            findings.note(say("Passed over, since they hold no card"), str(path))
    return records


def given_colour(argument: str) -> Record:
    card, _, colour = argument.rpartition("=")
    if "/" not in card or not colour:
        raise BadInput(
            say("--colour is written like HMK/01-001=red, not {argument}.", argument=quoted(argument))
        )
    series, _, number = card.partition("/")
    return Record(Place("--colour"), {"series": series, "number": number, "colour": colour}, {})


def _records(path: Path, encoding: str, findings: Findings) -> list[Record]:
    data = read_bytes(path, SET_BYTES)
    if not isinstance(saved := opened(data), bytes):
        return from_sheets.workbook_records(saved, str(path), findings)
    text, notes = text_of(data, encoding)
    for note in notes:
        findings.note(say("{clause}.", clause=f"{path}: {note}"))
    if not text.strip():
        raise BadInput(say("the file is empty"))
    if path.suffix.lower() not in _JSON and not from_json.is_json(text):
        return from_sheets.csv_records(text, str(path), findings)
    return list(from_json.records(text, str(path), findings))
