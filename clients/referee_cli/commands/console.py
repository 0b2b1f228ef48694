"""`console`."""

from pathlib import Path
from typing import Annotated

import typer

from referee_cli.commands.lazy import arguments, remote, say, terminal
from referee_cli.commands.options import DEFAULT_SERVER, AsJson, Server

AllowedOrigins = Annotated[
    list[str] | None,
    typer.Option(
        "--allow-origin", metavar="URL", help="Let this site's pages call the RPCs. It can be repeated."
    ),
]
PublicUrl = Annotated[
    str, typer.Option(metavar="URL", help="The console's address as others reach it, for links and QR codes.")
]
MaxConnections = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=1_000_000,
        metavar="N",
        show_default="20,000",
        help="The most that each port of a process takes.",
    ),
]


def console(
    server: Server = DEFAULT_SERVER,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8080,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A certificate, for HTTPS.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's key.")] = None,
    insecure: Annotated[
        bool, typer.Option("--insecure", help="Listen beyond this machine without TLS.")
    ] = False,
    public_url: PublicUrl = "",
    origins: AllowedOrigins = None,
    max_connections: MaxConnections = None,
    as_json: AsJson = False,
) -> None:
    """Run the browser console by itself, for a referee that runs elsewhere."""
    import asyncio

    from referee import system
    from referee.capacity import claim_capacity
    from referee.collector import short_collections
    from referee.service.hosting.certificates import read_tls
    from referee_client import Referee
    from referee_web.addresses import read_sites
    from referee_web.server import serving_console

    tls_files = arguments.tls_files(tls_cert, tls_key)
    sites = read_sites(public_url, origins or ())
    if tls_files:
        read_tls(*tls_files)
    capacity = claim_capacity(max_connections)
    if capacity.warning:
        terminal.warn(capacity.warning)

    async def run(referee: Referee) -> None:
        await referee.server_info()
        stop = asyncio.Event()
        system.when_told_to_stop(stop.set)
        serving = serving_console(
            referee.connection,
            host,
            port,
            tls_files=tls_files,
            insecure=insecure,
            sites=sites,
            max_connections=capacity.connections,
        )
        async with short_collections(), serving as url:
            _announce(server, url, sites.public_url, as_json)
            await stop.wait()

    remote.call(server, "", run)


def _announce(server: str, url: str, public_url: str, as_json: bool) -> None:
    if as_json:
        terminal.print_json(
            {"console": url, "address": server} | ({"public_url": public_url} if public_url else {})
        )
        return
    terminal.tell(
        say("The console for {server} is at {url} Ctrl-C stops it.", server=server, url=url), "bold"
    )
    if public_url:
        terminal.tell(say("Its links begin with {url}", url=public_url))
