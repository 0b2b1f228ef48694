"""`referee verify`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.progress import track

from referee.errors import BadInput
from referee.files import read_text
from referee.log.envelope import Fault
from referee_cli.output import terminal
from referee_cli.output.failures import BAD_INPUT, NO
from referee_replay.verify.audit import Audit, audit_all, evidence_files
from referee_replay.verify.receipts import read_receipts
from referee_replay.verify.trust import Trust, read_public_key

_MOST_FILES_IN_FULL = 3


def trust_given(public_keys: Sequence[str] | None, receipt_files: Sequence[Path] | None) -> Trust:
    receipts = []
    for path in receipt_files or ():
        text = read_text(path)
        try:
            receipts += read_receipts(text)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
    return Trust([read_public_key(key) for key in public_keys or ()], receipts)


def verify(paths: Sequence[Path], trust: Trust, as_json: bool) -> int:
    """Returns the exit status."""
    files = evidence_files(paths)
    is_quiet = len(files) == 1 or not terminal.err.is_terminal
    audits = list(
        track(
            audit_all(files, trust),
            "Verifying",
            len(files),
            console=terminal.err,
            transient=True,
            disable=is_quiet,
        )
    )
    match_ids = {match_id for audit in audits for match_id in audit.match_ids}
    if trust.receipts and not any(receipt.match_id in match_ids for receipt in trust.receipts):
        fault = Fault("None of the receipts given is for this evidence.")
        audits = [audit._replace(fault=audit.fault or fault) for audit in audits]
    failed = [audit for audit in audits if audit.fault]
    if as_json:
        terminal.print_json({"verified": not failed, "files": [_as_json(audit) for audit in audits]})
    else:
        _show(audits, len(failed), trust)
    return BAD_INPUT if not all(audit.is_readable for audit in audits) else NO if failed else 0


def show_audit(audit: Audit, in_full: bool = True) -> None:
    if audit.fault is None:
        terminal.say(f"✓ {audit.path} verifies. {audit.summary}", "green")
        for ground in audit.grounds if in_full else ():
            terminal.say(f"  {ground}")
    elif audit.is_readable:
        terminal.say(f"✗ {audit.path} does not verify. {audit.fault.message}", "red")
    else:
        terminal.warn(f"referee: {audit.path}: {audit.fault.message}")


def _show(audits: Sequence[Audit], failures: int, trust: Trust) -> None:
    in_full = len(audits) <= _MOST_FILES_IN_FULL
    for audit in sorted(audits, key=lambda audit: audit.fault is not None):
        show_audit(audit, in_full)
    if len(audits) > 1:
        terminal.say(f"{len(audits) - failures} of {len(audits)} files verify.", "bold")
    if not in_full and not trust.public_keys:
        keys = ", ".join(sorted({audit.public_key for audit in audits if not audit.fault}))
        terminal.say(f"No key was pinned, and the keys inside files prove nothing by themselves: {keys}")


def _as_json(audit: Audit) -> dict[str, Any]:
    found: dict[str, Any] = {"file": str(audit.path), "verified": audit.fault is None}
    if audit.fault is not None:
        return {
            **found,
            "problem": audit.fault.message,
            **({"seq": audit.fault.seq} if audit.fault.seq else {}),
        }
    return {
        **found,
        "summary": audit.summary,
        "grounds": audit.grounds,
        "public_key": audit.public_key,
        "records": audit.records,
    }
