"""`referee check`."""

from pathlib import Path

from google.protobuf.json_format import MessageToDict
from rich.text import Text

from referee.files import read_text
from referee.games.seats import JUDGE
from referee.match import views
from referee_cli.failures import NO
from referee_cli.output import listings, terminal
from referee_replay.terminal.screen import refusal_line
from referee_replay.transcripts.checking import check_transcript


def check_file(path: Path, as_json: bool) -> int:
    """Returns the exit status."""
    history, refusal, line = check_transcript(
        read_text(path), lambda name: read_text(path.parent / name.replace("\\", "/"))
    )
    view = views.view(history.latest, JUDGE)
    if as_json:
        refused = {"refused": {"line": line, **MessageToDict(refusal.as_data())}} if refusal else {}
        terminal.print_json({"view": view, **refused})
    else:
        listings.show_view(view)
        if refusal:
            terminal.show(Text.assemble((f"Line {line}: ", "bold"), refusal_line(refusal.as_data())))
        else:
            terminal.say("Every line is legal.", "green")
    return NO if refusal else 0
