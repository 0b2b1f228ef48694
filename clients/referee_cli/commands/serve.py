"""`serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from referee_cli.commands.console import AllowedOrigins, MaxConnections, PublicUrl
from referee_cli.commands.lazy import arguments, data_folder, terminal
from referee_cli.commands.options import AsJson, DataFolder, RedisUrl

_MOST_WORKERS = 256


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 50051,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    data: DataFolder = None,
    redis: RedisUrl = "",
    wait_replicas: Annotated[
        int, typer.Option(min=0, metavar="N", help="Hold each reply until N of Redis's replicas have it.")
    ] = 0,
    workers: Annotated[
        int, typer.Option(min=1, max=_MOST_WORKERS, metavar="N", help="Processes to run: one for each core.")
    ] = 1,
    tls_cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificate chain for TLS, as PEM.")
    ] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key, as PEM.")] = None,
    insecure: Annotated[
        bool, typer.Option("--insecure", help="Listen beyond this machine without TLS.")
    ] = False,
    console_port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve the browser console too.")
    ] = None,
    public_url: PublicUrl = "",
    origins: AllowedOrigins = None,
    practice: Annotated[
        bool, typer.Option("--practice", help="Let anyone start a practice game against a bot.")
    ] = False,
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve metrics for Prometheus too.")
    ] = None,
    max_connections: MaxConnections = None,
    log_calls: Annotated[bool, typer.Option("--log-calls", help="Log a line for every call.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run the referee, on a Redis of its own unless you name one."""
    from referee import system
    from referee.service.auth.keys import KEYS_FILE
    from referee_admin import serving
    from referee_web.addresses import read_sites

    system.need_unix()
    flags = serving.Flags(
        folder=data_folder.or_default(data),
        redis_url=redis,
        replicas=wait_replicas,
        host=host,
        port=port,
        tls_files=arguments.tls_files(tls_cert, tls_key),
        insecure=insecure,
        workers=workers,
        metrics_port=metrics_port,
        console_port=console_port,
        log_calls=log_calls,
        sites=read_sites(public_url, origins or ()),
        practice=practice,
        max_connections=max_connections,
    )
    # Without keys, only an empty store is served.
    is_new = not (flags.folder / KEYS_FILE).exists()
    system.run(serving.serve(flags, partial(_announce, flags.folder, is_new, as_json)))


def _announce(folder: Path, is_new: bool, as_json: bool, ready: dict[str, Any], token_source: str) -> None:
    from referee.locales.wording import say, say_as

    if as_json:
        terminal.print_json(ready)
        return
    address = f"tls://{ready['address']}" if ready["tls"] else ready["address"]
    terminal.tell(say("The referee is listening on {address}. Ctrl-C stops it.", address=address), "bold")
    facts = {
        say("public key"): ready["public_key"],
        say_as("a folder", "data"): folder,
        "redis": ready["redis"],
        say("metrics"): ready.get("metrics"),
        say("console"): ready.get("console"),
        say("public URL"): ready.get("public_url"),
    }
    for label, value in facts.items():
        if value:
            terminal.tell(f"  {terminal.padded(label, 10)}  {value}")
    if is_new:
        terminal.tell(say("It is a new referee, with new keys. If you expected your data, check --data."))
    if "console" in ready:
        terminal.tell(
            say(
                "To sign in to the console as the organiser, paste the token that is in {source}",
                source=token_source,
            )
        )
