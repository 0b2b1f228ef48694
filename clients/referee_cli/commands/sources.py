"""Gets the match that `replay` names: from a file, or from the server."""

from pathlib import Path
from typing import TYPE_CHECKING

from referee.games.seats import JUDGE, SPECTATOR, Viewer
from referee.log.ids import is_id
from referee.v1.judge_service_pb2 import ReviewMatchResponse
from referee_cli.commands.lazy import remote
from referee_replay.verify.bundle_file import match_evidence
from referee_replay.verify.match import Verification, verify_match
from referee_replay.verify.trust import Trust

if TYPE_CHECKING:
    from referee_client import Referee


def review_of(
    source: str, viewer: Viewer, trust: Trust, server: str, token: str
) -> tuple[list[ReviewMatchResponse], Verification | None]:
    """Without the right to its evidence, there is no verification."""
    if is_id(source) and not Path(source).exists():
        fetched = remote.official(server, token, lambda referee: _fetch(referee, source, viewer))
        if isinstance(fetched, list):
            return fetched, None
    else:
        fetched = match_evidence(Path(source))
    verification = verify_match(fetched, trust)
    return list(verification.history.review(viewer or JUDGE)), verification


async def _fetch(referee: "Referee", match_id: str, viewer: Viewer) -> bytes | list[ReviewMatchResponse]:
    from referee_client import RefereeError

    try:
        # Exporting a live match is a logged look at its secrets, which a spectator's eyes don't need.
        if viewer != SPECTATOR or (await referee.view(match_id, viewer=viewer)).HasField("result"):
            return await referee.export(match_id)
    except RefereeError as error:
        if error.code.name not in ("PERMISSION_DENIED", "UNAUTHENTICATED"):
            raise
    return await referee.judging.review(match_id, viewer=viewer)
