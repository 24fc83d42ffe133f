"""Which server a command talks to."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from whodunnit_client import AsyncClient
from whodunnit_client.cli.language import language_option
from whodunnit_client.cli.main import ClusterFactory

T = TypeVar("T")

PRIVATE = "(private)"
"""The address of the cluster that a command runs for itself, on a new port each time."""
PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class Server:
    address: str = ""
    """If empty, where `whodunnit up` listens."""
    tls: bool = False
    ca_file: str = ""

    def client(self) -> AsyncClient:
        address = self.address or "localhost"
        return AsyncClient(address, tls=self.tls, ca_file=self.ca_file, patience=PATIENCE_SECONDS)

    @contextmanager
    def running(self) -> Iterator["Server"]:
        """Yield this server, or if it is the private one, run it meanwhile."""
        if self.address == PRIVATE:
            private_cluster: ClusterFactory = click.get_current_context().obj
            with private_cluster() as cluster:
                yield Server(cluster.address)
        else:
            yield self

    def run(self, work: Callable[[AsyncClient], Awaitable[T]]) -> T:
        """Do a command's work with a client of this server."""

        async def connected(server: Server) -> T:
            async with server.client() as client:
                return await work(client)

        with self.running() as server:
            return asyncio.run(connected(server))

    def command(self, *words: str) -> str:
        """Return a command line that somebody else can use on this server."""
        flags = ["--server", self.address] if self.address not in ("", PRIVATE) else []
        tls = ["--tls"] if self.tls or self.ca_file else []
        return shlex.join(["whodunnit", *words, *flags, *tls])


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of every command that talks to a server, and pass them as `server`."""

    @click.option(
        "--server",
        metavar="HOST:PORT",
        envvar="WHODUNNIT_SERVER",
        show_envvar=True,
        default="",
        help="The server, or several with commas between.",
    )
    @click.option("--tls", is_flag=True, envvar="WHODUNNIT_SERVER_TLS", help="Connect over TLS.")
    @click.option(
        "--ca-file",
        type=click.Path(path_type=Path, resolve_path=True),
        metavar="FILE",
        envvar="WHODUNNIT_SERVER_CA",
        help="Connect over TLS, and trust this certificate authority.",
    )
    @language_option
    @wraps(command)
    def with_server(server: str, tls: bool, ca_file: Path | None, **others: Any) -> None:
        command(server=Server(server.strip(), tls, str(ca_file or "")), **others)

    return with_server
