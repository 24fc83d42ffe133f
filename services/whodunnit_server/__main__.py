"""The `whodunnit` command: the client's commands, joined by the server's."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from whodunnit_client.cli.main import Cluster, run
from whodunnit_server.commands import COMMANDS


@contextmanager
def private_cluster(*, web: bool = False) -> Iterator[Cluster]:
    from whodunnit_server.commands.serve import plain_errors
    from whodunnit_server.local.cluster import LocalCluster

    cluster = LocalCluster(
        allow_chosen_seeds=True,
        replicas={"gateway": int(web)},
        env={"WHODUNNIT_TLS_CERT_FILE": "", "WHODUNNIT_TLS_KEY_FILE": ""},  # it is on loopback
        say=lambda message: click.echo(message, err=True),
    )
    with plain_errors(), cluster:
        yield cluster


def main() -> None:
    run(COMMANDS, private_cluster)


if __name__ == "__main__":
    main()
