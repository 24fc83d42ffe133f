"""Runs the `whodunnit` command as a script would, or on a terminal as a person would."""

import os
import pty
import re
import select
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "whodunnit_server"]
WAIT_SECONDS = 90


def whodunnit(*args, typed="", code=0):
    """Run a command to its end, check its exit code, and return all that it printed."""
    done = subprocess.run(
        [*COMMAND, *map(str, args)],
        input=typed,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=WAIT_SECONDS,
    )
    assert done.returncode == code, done.stdout
    assert "Traceback" not in done.stdout
    return done.stdout


class Terminal:
    def __init__(self, *args):
        self._master, slave = pty.openpty()
        self.process = subprocess.Popen(
            [*COMMAND, *map(str, args)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={**os.environ, "NO_COLOR": "1", "COLUMNS": "101"},
            start_new_session=True,
        )
        os.close(slave)
        self._bytes = b""
        self._read_to = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        assert "Traceback" not in self.text

    @property
    def text(self):
        return self._bytes.decode(errors="ignore").replace("\r", "")

    def type(self, line):
        os.write(self._master, f"{line}\n".encode())

    def expect(self, pattern):
        """Wait for output after the last match, and return this one."""
        deadline = time.monotonic() + WAIT_SECONDS
        while not (match := re.compile(pattern).search(self.text, self._read_to)):
            assert self._read(deadline), f"No {pattern!r} in:\n{self.text[-3000:]}"
        self._read_to = match.end()
        return match

    def finish(self):
        """Wait for the command to end, and return its exit code."""
        deadline = time.monotonic() + WAIT_SECONDS
        while self._read(deadline):
            pass
        return self.process.wait(10)

    def _read(self, deadline):
        if not select.select([self._master], [], [], max(0, deadline - time.monotonic()))[0]:
            return False
        try:
            data = os.read(self._master, 65536)
        except OSError:  # The command has ended.
            return False
        self._bytes += data
        return bool(data)
