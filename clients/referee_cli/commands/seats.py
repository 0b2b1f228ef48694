"""`play` and `bot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee_cli.commands.lazy import listings, remote, terminal
from referee_cli.commands.options import DEFAULT_SERVER, AsJson, MatchId, Server, Token

if TYPE_CHECKING:
    from referee_client import Referee
    from referee_client.receipts import ReceiptFile

Receipts = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Where to keep your receipts; by default, in your user's data folder."),
]


def play(
    match: MatchId,
    auto_pass: Annotated[bool, typer.Option(help="Pass for you when there is nothing else to do.")] = True,
    receipts: Receipts = None,
    server: Server = DEFAULT_SERVER,
    token: Token = "",
) -> None:
    """Play your seat at the terminal."""
    from referee_cli.commands.interactive.seat import InteractiveSeat

    async def sit(player: "Referee") -> None:
        await InteractiveSeat(player, match, await _receipt_file(player, match, receipts), auto_pass).play()

    remote.call(server, token, sit)


def bot(
    match: MatchId,
    random: Annotated[bool, typer.Option("--random", help="Pick any legal action.")] = False,
    seed: Annotated[int | None, typer.Option(help="Makes the bot's choices repeatable.")] = None,
    receipts: Receipts = None,
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Have a bot play a seat to the end."""
    from random import Random

    from referee_client.bots import best_bot, play_seat, random_bot

    async def sit(player: "Referee") -> None:
        kept = await _receipt_file(player, match, receipts)
        view = await play_seat(player, match, random_bot if random else best_bot, Random(seed), kept.keep)
        if as_json:
            terminal.print_json({"view": view, "receipts": str(kept.path)})
        else:
            listings.show_view(view)
            terminal.say(f"The receipts are in {kept.path}")

    remote.call(server, token, sit)


async def _receipt_file(player: "Referee", match_id: str, given: Path | None) -> "ReceiptFile":
    import platformdirs

    from referee.games.seats import SPECTATOR, letter, seat_of
    from referee.service.failures import Unauthenticated
    from referee.v1.log_pb2 import ROLE_PLAYER
    from referee_client.receipts import ReceiptFile

    # The role is asked first, since a judge's view would be a logged look.
    is_player = (await player.server_info()).role == ROLE_PLAYER
    if not is_player or (view := await player.view(match_id)).viewer == SPECTATOR:
        raise Unauthenticated("This needs the token of a seat in this match: give it with --token.")
    name = f"{view.match_id}-{letter(seat_of(view.viewer))}.receipts"
    return ReceiptFile(given or platformdirs.user_data_path("referee") / "receipts" / name)
