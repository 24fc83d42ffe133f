"""The real commands, on a pseudo-terminal."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from contextlib import contextmanager

import pytest

from tests.support.terminal import PATIENCE_SECONDS, with_friend
from whodunnit_client.record_file import write_record

FULL_SCREEN, BACK_TO_NORMAL = "\x1b[?1049h", "\x1b[?1049l"


class Command:
    def __init__(self, process, terminal):
        self.process, self._terminal, self._output = process, terminal, b""

    def shows(self, words):
        """Return all that was written, once it has these words."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while words.encode() not in self._output:
            assert time.monotonic() < deadline, self._output
            if select.select([self._terminal], [], [], 0.1)[0]:
                self._output += os.read(self._terminal, 65536)
        return self._output.decode(errors="replace")

    def type(self, keys):
        os.write(self._terminal, keys.encode())


@contextmanager
def whodunnit(*arguments, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 80))
    process = subprocess.Popen(
        [sys.executable, "-m", "whodunnit_server", "--lang", "en", *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", "PYTHONUTF8": "1", **env},
    )
    try:
        yield Command(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_play_takes_keys_typed_all_at_once_and_ctrl_c_keeps_the_seat(cluster):
    with whodunnit("play", "cluedo", "--server", cluster.address) as command:
        assert FULL_SCREEN in command.shows("Accuse…")
        command.type("a242")
        command.shows("Yes, accuse")
        command.type("\x03")
        assert "Your seat is kept" in command.shows("--seat 1").partition(BACK_TO_NORMAL)[2]
        assert command.process.wait(PATIENCE_SECONDS) == 0


def test_the_bare_command_opens_the_menu():
    with whodunnit() as command:
        command.shows("Play against bots")


@pytest.mark.parametrize(("flags", "env"), [(["--plain"], {}), ([], {"TERM": "dumb"})])
async def test_line_by_line_never_loads_textual(client, cluster, flags, env):
    ticket, _ = await with_friend(client)
    arguments = "watch", ticket.game_id, "--server", cluster.address, *flags
    with whodunnit(*arguments, PYTHONPROFILEIMPORTTIME="1", **env) as command:
        output = command.shows("Ada")
    assert "grpc" in output
    assert "textual" not in output


async def test_replay_shows_the_board_from_a_seat(client, tmp_path):
    ticket, other = await with_friend(client, "diamond-city")
    async with client.open(other) as table:
        await table.resign()
    write_record(await client.export(ticket), tmp_path / "game.json")
    with whodunnit("replay", str(tmp_path / "game.json"), "--seat", "2") as command:
        command.shows("As Bo saw it.")
        command.shows("Airport")
