"""From an error to its message and exit status. No traceback reaches a user."""

import os
import sys
import traceback

from referee.errors import BadInput
from referee.files import cause_of
from referee.locales.wording import say
from referee.system import UNIX_MODULES
from referee_cli.output import terminal
from referee_store.errors import BadAddress, Damaged, Unavailable

NO = 1
BAD_INPUT = 2
NO_ACCESS = 3

_CALLERS_FAULT = (
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
)


def report(error: Exception, as_json: bool) -> int:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    status, message = _explain(error)
    terminal.warn(f"referee: {message}")
    if as_json:
        problems = [problem._asdict() for problem in error.problems] if isinstance(error, BadInput) else []
        terminal.print_json({"error": message, **({"problems": problems} if problems else {})})
    return status


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, BadInput | BadAddress):
        return BAD_INPUT, str(error)
    if isinstance(error, Unavailable | Damaged):
        return NO_ACCESS, str(error)
    if isinstance(error, OSError):
        return BAD_INPUT, say(
            "{clause}.", clause=f"{error.filename}: {cause_of(error)}"
        ) if error.filename else str(error)
    if isinstance(error, UnicodeError):
        return BAD_INPUT, say("An argument is not valid text. Check your terminal's encoding.")
    if isinstance(error, ModuleNotFoundError) and error.name in UNIX_MODULES:
        return BAD_INPUT, say(
            "This command runs a referee or opens its data, which needs Linux or macOS. On Windows, run it "
            "in WSL. Playing, judging, organising, auditing and `referee console` work here."
        )
    from referee.service.failures import Failure
    from referee_client import RefereeError

    if isinstance(error, RefereeError | Failure):
        code = error.code if isinstance(error, RefereeError) else error.status
        return BAD_INPUT if code.name in _CALLERS_FAULT else NO_ACCESS, str(error)
    if os.environ.get("REFEREE_DEBUG"):
        traceback.print_exception(error, file=sys.stderr)
    return BAD_INPUT, say("This is a bug in referee: {error!r}. REFEREE_DEBUG=1 shows where.", error=error)
