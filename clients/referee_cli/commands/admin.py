"""`admin …`."""

from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn, TypeVar

import typer

from referee_cli.commands.lazy import data_folder, listings, say, terminal
from referee_cli.commands.options import AsJson, DataFolder, RedisUrl, command_group

if TYPE_CHECKING:
    from referee.service.auth.keys import Keys
    from referee_admin.outcome import Outcome
    from referee_store.logs import Store

app = command_group("Back up, restore, archive, reindex, and look after the keys.")

_MOST_DAYS = 36_500
_T = TypeVar("_T")
_Yes = Annotated[bool, typer.Option("--yes", help="Go ahead: it can't be undone.")]


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Save every log and the secret keys in one file. Matches can go on meanwhile."""
    from referee_admin.backup import back_up
    from referee_admin.backup_file import partial_path

    outcome = _run(back_up(data_folder.or_default(data), redis, file))
    heading = say("Saved {file}. It holds the referee's secret keys: keep it safe.", file=file)
    if outcome.problems:
        heading = say(
            "The backup is not whole, so {file} was not written. The rest is in {partial}, with the "
            "secret keys.",
            file=file,
            partial=partial_path(file),
        )
    raise typer.Exit(listings.show_outcome(outcome, heading, as_json))


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Fill a new data folder, or an empty Redis, from a backup."""
    from referee_admin.restoring import restore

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
def rotate_key(data: DataFolder = None, redis: RedisUrl = "", as_json: AsJson = False) -> None:
    """Change the signing key. Old evidence and receipts still verify, and tokens still work."""
    from referee.service.auth.keys import KEYS_FILE
    from referee_admin import rekeying

    folder = data_folder.or_default(data)
    *former, public_key = _run(rekeying.rotate_key(folder, redis)).public_keys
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


@app.command()
def rotate_secret(
    data: DataFolder = None, redis: RedisUrl = "", yes: _Yes = False, as_json: AsJson = False
) -> None:
    """Change the token secret. Every token and link stops working at once, but for the organiser's."""
    from referee.service.auth.keys import KEYS_FILE
    from referee_admin import rekeying

    _need(
        yes,
        say(
            "Every player, judge and applicant will be locked out until they have a new link, and "
            "clocks run on."
        ),
    )
    folder = data_folder.or_default(data)
    changed = _run(rekeying.rotate_secret(folder, redis))
    if as_json:
        terminal.print_json({"secrets_replaced": len(changed.secret_hashes) - 1})
        return
    terminal.tell(say("The token secret has been changed. Only the organiser's token still works."), "bold")
    terminal.tell(
        say(
            "Referees on {folder} change over within a second. Copy {keys_file} to any others now.",
            folder=folder,
            keys_file=KEYS_FILE,
        )
    )
    terminal.tell(
        say(
            "Hand out each event's links again, revoke and appoint its staff and the judges, and get "
            "the seats "
            "of other matches from `referee admin seat-tokens`."
        )
    )
    terminal.tell(say("Then take a new backup."))


@app.command()
def seat_tokens(
    matches: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MATCH]…", help="By default, all that are on, outside tournaments."),
    ] = None,
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Print the tokens of matches' seats again."""
    from referee_admin import rekeying

    seats = _run(rekeying.seat_tokens(data_folder.or_default(data), redis, matches or ()))
    if as_json:
        terminal.print_json({"seats": [seat._asdict() for seat in seats]})
        return
    for seat in seats:
        terminal.tell(seat.name, "bold")
        terminal.tell(f"  referee play {seat.match_id} --token {seat.token}")
    if not seats:
        terminal.tell(say("No match is on outside a tournament."))


@app.command()
def restore_keys(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    data: DataFolder = None,
    redis: RedisUrl = "",
    as_json: AsJson = False,
) -> None:
    """Get lost or damaged keys back from a backup, and leave the data as it is."""
    from referee_admin import rekeying

    _show_key(_run(rekeying.restore_keys(data_folder.or_default(data), redis, file)), as_json)


@app.command()
def adopt_keys(
    data: DataFolder = None, redis: RedisUrl = "", yes: _Yes = False, as_json: AsJson = False
) -> None:
    """When the keys are lost for good: go on with this folder's, or with new ones if it has none."""
    from referee_admin import rekeying

    _need(
        yes,
        say(
            "Tokens made with the lost keys will not work, and new evidence will not vouch for their "
            "receipts."
        ),
    )
    adopted, is_changed = _run(rekeying.adopt_keys(data_folder.or_default(data), redis))
    _show_key(adopted, as_json)
    if is_changed and not as_json:
        terminal.tell(say("Restart every referee with these keys, and hand out new links."))
        terminal.tell(say("Then take a new backup."))


def _need(yes: bool, warning: str) -> None:
    from referee.errors import BadInput
    from referee.text.prose import paragraph

    if not yes:
        raise BadInput(paragraph(warning, say("To go ahead, add --yes.")))


def _show_key(keys: "Keys", as_json: bool) -> None:
    if as_json:
        terminal.print_json({"public_key": keys.signer.public_key})
    else:
        terminal.tell(say("The public key is now {public_key}", public_key=keys.signer.public_key), "bold")


async def _on_store(
    data: Path | None, redis: str, work: Callable[["Store", "Keys"], Awaitable["Outcome"]]
) -> "Outcome":
    async with data_folder.store_and_keys(data_folder.or_default(data), redis) as (store, keys):
        return await work(store, keys)


def _finish(work: Coroutine[None, None, "Outcome"], heading: str, as_json: bool) -> NoReturn:
    raise typer.Exit(listings.show_outcome(_run(work), heading, as_json))


def _run(work: Coroutine[None, None, _T]) -> _T:
    """SIGTERM, like Ctrl-C, lets it remove its drafts and stop its Redis."""
    import asyncio
    import logging

    from referee import system
    from referee.errors import BadInput

    async def until_stopped() -> _T:
        task = asyncio.create_task(work)
        system.when_told_to_stop(lambda: task.cancelling() or task.cancel())
        try:
            return await task
        except asyncio.CancelledError:
            raise BadInput(say("It was stopped before it had finished. Run it again.")) from None

    # The outcome names each damaged log already.
    logging.getLogger("referee").addHandler(logging.NullHandler())
    return system.run(until_stopped())
