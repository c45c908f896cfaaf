"""Reading a command's output with a time limit. `read` gives None if nothing came in time, and b"" at its end."""

import os
import queue
import select
import sys
import threading
from contextlib import suppress
from typing import Any

_CHUNK = 64 * 2**10

if sys.platform == "win32":

    class Output:
        """Windows cannot wait for a pipe, so a thread reads it, one chunk ahead."""

        def __init__(self, stream: Any) -> None:
            self._chunks: queue.Queue[bytes] = queue.Queue(1)
            self._closed = False
            threading.Thread(target=self._pass_on, args=(stream,), daemon=True).start()

        def read(self, seconds: float) -> bytes | None:
            with suppress(queue.Empty):
                return self._chunks.get(timeout=seconds)
            return None

        def close(self) -> None:
            self._closed = True
            self.read(0)

        def _pass_on(self, stream: Any) -> None:
            with stream:
                while not self._closed:
                    try:
                        chunk = os.read(stream.fileno(), _CHUNK)
                    except OSError:
                        chunk = b""
                    self._chunks.put(chunk)

else:

    class Output:
        """The caller reads it, since waking a thread would cost more than the command's whole answer."""

        def __init__(self, stream: Any) -> None:
            self._stream, self._pipe = stream, select.poll()
            self._pipe.register(stream, select.POLLIN)

        def read(self, seconds: float) -> bytes | None:
            try:
                return os.read(self._stream.fileno(), _CHUNK) if self._pipe.poll(1000 * seconds) else None
            except (OSError, ValueError):  # another thread has closed it
                return b""

        def close(self) -> None:
            self._stream.close()
