"""One running command. Whatever could block is left to threads, so that nothing it does can hold up the caller."""

import os
import queue
import select
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from bzzz.bots.command.output import Output
from bzzz.bots.entrants import Command
from bzzz.bots.failures import NoMove, no_move
from bzzz.game.formats.spelling import printable, quoted
from bzzz.locales import Phrase

LONGEST_LINE = 64 * 2**10
MOST_LOGGED = 2**20  # bytes on standard error from one request to the next
_KEPT_LOG = 1000
_POLL_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait
_END_SECONDS = 5.0
_IDLE_SECONDS = 10.0
_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))
# What programs need to start and to find their caches. Anything else may be a secret.
_INHERITED = frozenset(
    """PATH HOME USER LOGNAME LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR TEMP TMP XDG_CACHE_HOME BZZZ_CACHE
    LD_LIBRARY_PATH JAVA_HOME CUDA_VISIBLE_DEVICES OMP_NUM_THREADS
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES
    NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE""".split()  # noqa: SIM905
)


def environment_of(command: Command) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name in _INHERITED}
    return inherited | {"PYTHONUTF8": "1"} | dict(command.environment)


def program_of(command: Command) -> str | None:
    """A bare name is looked for on the PATH and then beside the pool; any other is a path from the pool's folder."""
    word = os.path.expanduser(command.words[0])  # noqa: PTH111 - never raises
    found = shutil.which(word, path=environment_of(command).get("PATH")) if Path(word).name == word else None
    found = found or shutil.which(str(command.folder / word))
    return str(Path(found).absolute()) if found else None


class Process:
    """Once `ask` has raised, it has ended."""

    def __init__(self, command: Command, on_idle: Callable[[], None]) -> None:
        """`on_idle` is called now and then while nothing is asked of it."""
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unread, self._log, self._logged = b"", b"", 0
        self._lifeline: list[int] = []
        self.ended = self._flooded = False
        self._process = self._start([program_of(command) or command.words[0], *command.words[1:]], command)
        self._logger = _thread(self._read_log, self._process.stderr)
        self._output = Output(self._process.stdout)
        _thread(self._write_requests, self._process.stdin, on_idle)

    def ask(self, lines: bytes, seconds: float) -> bytes:
        """The line that it answers. Raises `NoMove`."""
        deadline = time.monotonic() + seconds
        try:
            if not (unasked := self._receive(0)):
                self._logged = 0
                self._send(lines)
            while b"\n" not in self._unread:
                if (left := deadline - time.monotonic()) <= 0:
                    raise self.failure(Phrase("bot.late", seconds=int(seconds) if seconds % 1 == 0 else seconds))
                self._receive(min(left, _POLL_SECONDS))
            line, _, self._unread = self._unread.partition(b"\n")
            if unasked:
                raise self.failure(Phrase("bot.unasked", line=shown(line)))
            return line
        except BaseException:
            self.end()  # after Ctrl-C too, or its answer would be taken for the next
            raise

    def failure(self, cause: Phrase) -> NoMove:
        """Ends it, and adds the last that it wrote on standard error."""
        self.end()
        self._logger.join(1)
        log = "\n".join(map(printable, self._log.decode(errors="replace").strip().splitlines()))
        return no_move(Phrase("bot.with_log", cause=cause, log=log) if log else cause)

    def end(self) -> None:
        self.let_go()
        if sys.platform == "win32":
            self._process.kill()
        try:
            self._process.wait(_END_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._requests.put(None)
        self._output.close()

    def let_go(self) -> None:
        """Closes this process's end of the lifeline. The supervisor ends the command when nobody holds it."""
        self.ended = True
        with suppress(IndexError):
            os.close(self._lifeline.pop())

    def _start(self, words: list[str], command: Command) -> subprocess.Popen[bytes]:
        def start(lifeline: int, **options: Any) -> subprocess.Popen[bytes]:
            pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            supervised = [sys.executable, "-I", "-S", _SUPERVISOR, str(lifeline), *words]
            return subprocess.Popen(supervised, cwd=command.folder, env=environment_of(command), **(pipes | options))

        # Apart from our console or terminal, so that Ctrl-C reaches only us.
        if sys.platform == "win32":
            return start(os.getpid(), creationflags=subprocess.CREATE_NO_WINDOW)
        theirs, ours = os.pipe()
        self._lifeline.append(ours)
        try:
            return start(theirs, pass_fds=[theirs], start_new_session=True)
        except BaseException:
            self.let_go()
            raise
        finally:
            os.close(theirs)

    def _send(self, lines: bytes) -> None:
        """What cannot block is written at once, which saves waking a thread."""
        if sys.platform != "win32" and len(lines) <= select.PIPE_BUF and (stream := self._process.stdin):
            with suppress(OSError, ValueError):  # it has exited, which reading reports
                pipe = select.poll()
                pipe.register(stream, select.POLLOUT)
                if pipe.poll(0):
                    os.write(stream.fileno(), lines)
                    return
        self._requests.put(lines)

    def _receive(self, seconds: float) -> bool:
        """Waits so long for output, and tells whether a whole line is unread."""
        chunk = None if b"\n" in self._unread else self._output.read(seconds)
        if self._flooded:
            raise self.failure(Phrase("bot.long_log", megabytes=MOST_LOGGED // 2**20))
        if chunk == b"" and not self._unread:
            raise self.failure(self._exit())
        if chunk is not None:
            self._unread += chunk or b"\n"  # its last line needs no end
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
                    stream.write(self._requests.get(timeout=_IDLE_SECONDS) or b"")
                    stream.flush()
                except queue.Empty:
                    on_idle()

    def _read_log(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while chunk := os.read(stream.fileno(), LONGEST_LINE):
                self._log, self._logged = (self._log + chunk)[-_KEPT_LOG:], self._logged + len(chunk)
                if self._logged > MOST_LOGGED:
                    self._flooded = True
                    return


def shown(line: bytes) -> str | Phrase:
    return quoted(line.decode(errors="replace").strip())


def _thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread
