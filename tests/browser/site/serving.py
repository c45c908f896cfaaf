"""A plain file server, which compresses nothing and sends no special header, with the site under a sub-path."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from bzzz.browser import build
from tests.servers import free_port

SUB_PATH = "games/bzzz"


class FileServer:
    """`cut` names the files, by a part of their paths, whose downloads break off half way."""

    def __init__(self, folder, files):
        self._folder, self.port, self.cut, self.sent = folder, free_port(), (), []
        self.url = f"http://127.0.0.1:{self.port}/{SUB_PATH}/"
        self.publish(files)

    def publish(self, files):
        build.write(files, self._folder / SUB_PATH)

    def __enter__(self):
        server = self

        class Handler(SimpleHTTPRequestHandler):
            def copyfile(self, source, target):
                content = source.read()
                content = content[: len(content) // 2] if any(part in self.path for part in server.cut) else content
                server.sent.append((self.path, content))
                target.write(content)

            def log_message(self, *arguments):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", self.port), partial(Handler, directory=self._folder))
        self._http.handle_error = lambda *_: None  # a page that closes hangs up
        threading.Thread(target=self._http.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *raised):
        self.stop()

    def stop(self):
        self._http.shutdown()
        self._http.server_close()
