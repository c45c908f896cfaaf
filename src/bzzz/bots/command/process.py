"""Talks to one running command. Whatever could block is left to threads, so that it cannot hold up the caller."""

import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from bzzz.bots.entrants import Command
from bzzz.bots.failures import NoMove, no_move
from bzzz.game.formats.spelling import printable, quoted
from bzzz.locales import Phrase

LONGEST_LINE = 64 * 2**10
MOST_LOGGED = 2**20  # A bot may write so many bytes on standard error for one move.
_KEPT_LOG = 1000
_POLL_SECONDS = 0.2  # On Windows, Ctrl-C does not interrupt a wait.
_END_SECONDS = 5.0
_IDLE_SECONDS = 10.0
# Programs need these to start and to find their caches. Anything else may be a secret.
_INHERITED = frozenset(
    """PATH HOME USER LOGNAME LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR TEMP TMP XDG_CACHE_HOME BZZZ_CACHE
    LD_LIBRARY_PATH JAVA_HOME CUDA_VISIBLE_DEVICES OMP_NUM_THREADS
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES
    NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE""".split()  # noqa: SIM905
)


def environment_of(command: Command) -> dict[str, str]:
    """Returns the environment variables that a command is given."""
    inherited = {name: value for name, value in os.environ.items() if name in _INHERITED}
    return inherited | {"PYTHONUTF8": "1"} | dict(command.environment)


def program_of(command: Command) -> str | None:
    """Finds a command's program: a bare name on the PATH or else beside the pool, and a path from the pool's folder."""
    word = os.path.expanduser(command.words[0])  # noqa: PTH111 - never raises
    found = shutil.which(word, path=environment_of(command).get("PATH")) if Path(word).name == word else None
    found = found or shutil.which(str(command.folder / word))
    return str(Path(found).absolute()) if found else None


class Process:
    """A command under its supervisor. It has ended once `ask` has raised."""

    def __init__(self, command: Command, on_idle: Callable[[], None]) -> None:
        """Starts the command. `on_idle` is called now and then while nothing is asked of it."""
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread, self._log, self._logged, self._written = b"", b"", 0, 0
        self.ended = False
        self._process = _start_supervised(command)
        self._logger = _thread(self._read_log, self._process.stderr)
        _thread(self._read_output, self._process.stdout)
        _thread(self._write_requests, self._process.stdin, on_idle)

    def ask(self, lines: bytes, seconds: float) -> bytes:
        """Sends these lines, and returns the line that the command answers, or raises `NoMove`."""
        deadline = time.monotonic() + seconds
        try:
            if not (unasked := self._receive(0)):
                self._logged = self._written = 0
                self._requests.put(lines)
            while b"\n" not in self._unread:
                if (left := deadline - time.monotonic()) <= 0:
                    raise self.failure(Phrase("bot.late", seconds=as_typed(seconds)))
                self._receive(min(left, _POLL_SECONDS))
            line, _, self._unread = self._unread.partition(b"\n")
            if unasked:
                raise self.failure(Phrase("bot.unasked", line=shown(line)))
            return line
        except BaseException:
            self.end()  # After Ctrl-C, its answer would be taken for the next.
            raise

    def failure(self, cause: Phrase) -> NoMove:
        """Ends the command, and returns an error with this cause and the end of its standard error."""
        self.end()
        self._logger.join(1)
        log = "\n".join(map(printable, self._log.decode(errors="replace").strip().splitlines()))
        return no_move(Phrase("bot.with_log", cause=cause, log=log) if log else cause)

    def end(self) -> None:
        """Ends the command and all that it has started."""
        self.ended = True
        self._process.terminate()
        try:
            self._process.wait(_END_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._requests.put(b"")

    def _receive(self, seconds: float) -> bool:
        """Waits so long for output, and tells whether a whole line is unread."""
        chunk = None
        if b"\n" not in self._unread:
            with suppress(queue.Empty):
                chunk = self._chunks.get(timeout=seconds)
        if self._logged > MOST_LOGGED:
            raise self.failure(Phrase("bot.long_log", megabytes=MOST_LOGGED // 2**20))
        if chunk == b"":
            self._chunks.put(chunk)  # The next call must find the end too.
        if chunk == b"" and not self._unread:
            raise self.failure(self._exit())
        if chunk is not None:
            self._unread += chunk or b"\n"  # Its last line needs no end.
        if len(self._unread.partition(b"\n")[0]) >= LONGEST_LINE:
            raise self.failure(Phrase("bot.long_line", kilobytes=LONGEST_LINE // 2**10))
        return b"\n" in self._unread

    def _exit(self) -> Phrase:
        try:
            return Phrase("bot.exited", status=self._process.wait(1))
        except subprocess.TimeoutExpired:
            return Phrase("bot.closed")

    def _write_requests(self, stream: IO[bytes], on_idle: Callable[[], None]) -> None:
        with suppress(OSError), stream:
            while not self.ended:
                try:
                    stream.write(self._requests.get(timeout=_IDLE_SECONDS))
                    stream.flush()
                except queue.Empty:
                    on_idle()

    def _read_output(self, stream: IO[bytes]) -> None:
        """Passes on the output, and b"" at its end. It reads no more of a flood than is needed to report it."""
        with suppress(OSError), stream:
            while self._written <= 2 * LONGEST_LINE and (chunk := os.read(stream.fileno(), LONGEST_LINE)):
                self._written += len(chunk)
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _read_log(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while self._logged <= MOST_LOGGED and (chunk := os.read(stream.fileno(), LONGEST_LINE)):
                self._log, self._logged = (self._log + chunk)[-_KEPT_LOG:], self._logged + len(chunk)


def _start_supervised(command: Command) -> subprocess.Popen[bytes]:
    """Starts the command's supervisor. That loads no site packages, to start quickly, so it is told where ours are."""
    specs = find_spec("bzzz"), find_spec("psutil")
    folders = [str(Path(spec.origin).parents[1]) for spec in specs if spec and spec.origin]
    script = (
        f"import sys; sys.path += {folders!a}; from bzzz.processes.lifetime import supervise; "
        f"supervise({os.getpid()}, sys.argv[1:])"
    )
    words = [sys.executable, "-I", "-S", "-c", script, program_of(command) or command.words[0], *command.words[1:]]
    options: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # It is apart from our console or terminal, so that Ctrl-C reaches only us.
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(words, cwd=command.folder, env=environment_of(command), start_new_session=True, **options)


def as_typed(seconds: float) -> float:
    """Returns a time limit as a message shows it, with no decimals if it is whole."""
    return int(seconds) if seconds % 1 == 0 else seconds


def shown(line: bytes) -> str | Phrase:
    """Returns a line of a command's output as a message quotes it."""
    return quoted(line.decode(errors="replace").strip())


def _thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
