"""`admin …`."""

from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from referee_cli.commands.lazy import data_folder, listings, say, terminal
from referee_cli.commands.options import AsJson, DataFolder, RedisUrl, command_group

if TYPE_CHECKING:
    from referee.service.auth.keys import Keys
    from referee_admin.outcome import Outcome
    from referee_store.logs import Store

app = command_group("Back up, restore, archive, reindex, and change the signing key.")

_MOST_DAYS = 36_500


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Save every log and the secret keys in one file. Matches can go on meanwhile."""
    from referee_admin.backup import back_up

    heading = say("Saved {file}. It holds the referee's secret keys: keep it safe.", file=file)
    _finish(back_up(data_folder.or_default(data), redis, file), heading, as_json)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Fill a new data folder, or an empty Redis, from a backup."""
    from referee_admin.backup import restore

    _finish(restore(data_folder.or_default(data), redis, file), say("Restored {file}.", file=file), as_json)


@app.command()
def archive(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the evidence files go.")],
    older_than: Annotated[
        float,
        typer.Option(min=0, max=_MOST_DAYS, metavar="DAYS", help="Since a match's last record."),
    ] = 7,
    forget_after: Annotated[
        float,
        typer.Option(
            min=0, max=_MOST_DAYS, metavar="DAYS", show_default="never", help="Drop its marker in Redis too."
        ),
    ] = 0,
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Move finished matches out of Redis, once their evidence has verified and is on disk."""
    from math import isnan

    from referee.errors import BadInput
    from referee_admin.archive import Archiver

    if isnan(older_than + forget_after):
        raise BadInput(say("DAYS is a number."))
    work = _on_store(
        data, redis, lambda store, keys: Archiver(store, keys, folder, older_than, forget_after).run()
    )
    _finish(
        work, say("Of the matches begun at least {older_than:g} days ago:", older_than=older_than), as_json
    )


@app.command()
def unarchive(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE…", help="Archived matches, or folders of them.")
    ],
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Bring archived matches back into Redis. The files stay."""
    from referee_admin.archive import unarchive
    from referee_replay.verify.audit import evidence_files

    found = evidence_files(files)
    _finish(
        _on_store(data, redis, lambda store, keys: unarchive(store, keys, found)), say("Matches:"), as_json
    )


@app.command()
def reindex(data: DataFolder = None, redis: RedisUrl = "", as_json: AsJson = False) -> None:
    """Rebuild the lists of matches, tournaments, deadlines and judge calls from the logs."""
    from referee_admin.indexes import rebuild_indexes

    _finish(
        _on_store(data, redis, lambda store, _: rebuild_indexes(store)),
        say("Matches and tournaments:"),
        as_json,
    )


@app.command()
def rotate_key(data: DataFolder = None, as_json: AsJson = False) -> None:
    """Change the signing key. Old evidence and receipts still verify, and tokens still work."""
    from referee.service.auth.keys import KEYS_FILE, rotate_signing_key

    folder = data_folder.or_default(data)
    *former, public_key = rotate_signing_key(folder).public_keys
    if as_json:
        terminal.print_json({"public_key": public_key, "former_public_keys": former})
        return
    terminal.tell(say("The public key is now {public_key}", public_key=public_key), "bold")
    terminal.tell(say("It follows {former}", former=former[-1]))
    terminal.tell(
        say(
            "Referees on {folder} change over within a second. Copy {keys_file} to any others now.",
            folder=folder,
            keys_file=KEYS_FILE,
        )
    )
    terminal.tell(say("Then take a new backup."))


async def _on_store(
    data: Path | None, redis: str, work: Callable[["Store", "Keys"], Awaitable["Outcome"]]
) -> "Outcome":
    from referee.service.auth.keys import load_keys

    folder = data_folder.or_default(data)
    keys = load_keys(folder)
    async with data_folder.existing_store(folder, redis) as store:
        return await work(store, keys)


def _finish(work: Coroutine[None, None, "Outcome"], heading: str, as_json: bool) -> NoReturn:
    import logging

    from referee import system

    # The outcome names each damaged log already.
    logging.getLogger("referee").addHandler(logging.NullHandler())
    raise typer.Exit(listings.show_outcome(system.run(work), heading, as_json))
