"""The `whodunnit` command: the client's commands, joined by the server's."""

from whodunnit_client.cli.main import run
from whodunnit_server.commands import COMMANDS


def main() -> None:
    run(COMMANDS)


if __name__ == "__main__":
    main()
