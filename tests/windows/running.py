"""Running BZZZ on Windows Python. A `Path` among the arguments is given as Windows writes it."""

import os
import pty
import re
import select
import signal
import subprocess
import termios
from contextlib import contextmanager, suppress
from pathlib import Path

from tests import servers
from tests.windows.environment import python, variables

# Long enough to compile the bots on a first run.
COMPILING_SECONDS = 900
CTRL_C = "\x03"


def run(*arguments, env=None, **options):
    """The finished process, with its output as bytes. No command may ever end in a traceback."""
    options.setdefault("input", b"")
    done = subprocess.run(
        python(*arguments),
        capture_output=True,
        env=variables() | (env or {}),
        timeout=COMPILING_SECONDS,
        check=False,
        **options,
    )
    assert b"Traceback" not in done.stderr, done.stderr.decode(errors="replace")
    return done


def bzzz(*arguments, **options):
    return run("-m", "bzzz", *arguments, **options)


@contextmanager
def waiting(statement, *arguments):
    """A process that has run the statement, and lasts as long as the block."""
    command = python("-c", f"import sys; {statement}; print('ready', flush=True); sys.stdin.read()", *arguments)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=variables(), **pipes) as process:
        assert b"ready\r\n" in process.stdout
        yield


class Console:
    """`bzzz` in Wine's console, which draws itself on a terminal."""

    def __init__(self, *arguments, cwd):
        self._terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (60, 120))
        modes = termios.tcgetattr(theirs)
        modes[0] &= ~termios.ICRNL  # Enter is a carriage return, even if it is typed before Wine sets the modes
        termios.tcsetattr(theirs, termios.TCSANOW, modes)
        command = ["setsid", "--ctty", *python("-m", "bzzz", *arguments)]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=variables(), cwd=cwd)
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *raised):
        self.process.kill()
        self.process.wait()
        os.close(self._terminal)

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def read_until(self, *texts):
        """Until these have been shown, in this order."""
        shown = b""
        while not re.search(".*".join(texts).encode(), shown, re.DOTALL):
            more = self._read()
            assert more, shown.decode(errors="replace")
            shown += more
        return shown.decode(errors="replace")

    def read_to_the_end(self):
        return b"".join(iter(self._read, b"")).decode(errors="replace")

    def _read(self):
        if select.select([self._terminal], [], [], servers.PATIENCE)[0]:
            with suppress(OSError):  # it has been closed
                return os.read(self._terminal, 4096)
        return b""


class Server(servers.Server):
    def __init__(self, folder, *flags, database=None):
        super().__init__(folder, *flags, database=database or Path(folder) / "tables.sqlite")

    def start(self):
        command = python("-m", "bzzz", "--no-browser", "--port", self.port, "--database", self.database, *self.flags)
        # Under Wine, Python can write to a pipe but not to a file that Linux opened for it.
        with self.log.open("ab") as log:
            self.copier = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=log)
        with self.copier.stdin as pipe:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=variables()
            )
        return self.wait()

    def stop(self):
        """Wine turns SIGINT into Ctrl-C."""
        if self.process:
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(servers.PATIENCE)
            finally:
                self.kill()
            self.copier.wait(servers.PATIENCE)
