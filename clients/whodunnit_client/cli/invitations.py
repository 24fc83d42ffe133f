"""What a host sends to friends."""

import re

from whodunnit.play.v1.play_pb2 import Ticket
from whodunnit_client.cli.browser import table_link
from whodunnit_client.cli.server import Server
from whodunnit_client.texts import translator

_ = translator("cli")


def join_line(server: Server, ticket: Ticket) -> str:
    code = ["--invitation", ticket.invitation] if ticket.invitation else []
    return server.command("join", ticket.game_id, *code)


def invitation(server: Server, ticket: Ticket, site: str = "") -> list[str]:
    lines = [_("Send your friends this line:"), f"  {join_line(server, ticket)}"]
    if site:
        lines += [_("Or this link, for a browser:"), f"  {table_link(site, ticket)}"]
    if re.match(r"$|localhost|127\.|\[::1\]", server.address):
        lines.append(
            _(
                "For friends on another machine, run the server as `whodunnit up --host 0.0.0.0`, "
                "and have them give this machine's address with --server."
            )
        )
    return lines
