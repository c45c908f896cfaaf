"""Real servers for the tests and the measures: BZZZ, nginx in front of it, and PostgreSQL behind it."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import httpx
import pytest

ROOT_PATH = "/games/bzzz"
NGINX_CONFIGURATION = Path(__file__).parents[1] / "deploy" / "nginx.conf"
PATIENCE = 240

# PostgreSQL and PgBouncer refuse to run as root.
_NOT_ROOT = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
_held = []


def free_port():
    """Returns a free port. On Linux it stays bound, so that nobody else is given it during a restart."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        _held.append(holder)
    else:
        holder.close()
    return port


def eventually(look, seconds=PATIENCE, every=0.05):
    """Returns the first true thing that `look` gives."""
    give_up = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < give_up, f"still not so after {seconds} s"
        time.sleep(every)
    return found


def client(url):
    return httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False, verify=False)


class _Process:
    """`url` has no final slash. Leaving the block stops it, and fails if it has printed a traceback."""

    process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *raised):
        self.stop()
        self.http.close()
        assert "Traceback" not in self.output, self.output

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    def _launch(self, command, **options):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)

    def wait(self):
        def answers():
            assert self.process.poll() is None, self.output
            with suppress(httpx.TransportError):
                return self.http.get("/healthz")

        eventually(answers, every=0.02)
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Server(_Process):
    """Runs `bzzz serve` with these flags. After `stop` or `kill`, `start` brings it back on its port and database.

    `database=False` leaves the choice to the server, and `options` go to `subprocess.Popen`. Once it has started,
    `http` is its owner's client. A browser becomes the owner's by opening `launch_url`, and any other client by sending
    `cookie` as its Cookie header.
    """

    def __init__(self, folder, *flags, database=None, env=None, **options):
        self.port, self.flags, self._options = free_port(), [str(flag) for flag in flags], options
        self.database = f"sqlite:///{Path(folder) / 'tables.sqlite'}" if database is None else database
        self.log = Path(folder) / f"server-{self.port}.log"
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = client(self.url)
        self._env = os.environ | {"PYTHONUTF8": "1", "BZZZ_DATABASE": ""} | (env or {})

    def start(self, wait=True):
        where = ["--port", str(self.port), *(["--database", str(self.database)] if self.database else [])]
        command = [sys.executable, "-m", "bzzz", "serve", "--no-browser", *where, *self.flags]
        self._launch(command, env=self._env, **self._options)
        return self.wait() if wait else self

    def wait(self):
        super().wait()
        self.token = eventually(lambda: re.findall(r"/launch\?token=(\w+)", self.output))[-1]
        self.launch_url = f"{self.url}/launch?token={self.token}"
        self.cookie = self.http.headers["Cookie"] = f"bzzz-owner-{self.port}={self.token}"
        return self

    def restart(self):
        self.kill()
        return self.start()


class Nginx(_Process):
    """Runs the documented configuration, in front of servers that were given `--root-path ROOT_PATH`."""

    def __init__(self, folder, *servers, websockets=True):
        self._program = shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        if not self._program:
            pytest.skip("NO PROXY TEST RAN: install nginx")
        self.port = free_port()
        self._folder = Path(folder) / f"nginx-{self.port}"
        self._folder.mkdir()
        self.log = self._folder / "nginx.log"
        self.url = f"http://127.0.0.1:{self.port}{ROOT_PATH}"
        self.http = client(self.url)
        changes = {
            "listen 80;": f"listen 127.0.0.1:{self.port};",
            "server 127.0.0.1:8277;": " ".join(f"server 127.0.0.1:{server.port};" for server in servers),
        }
        if not websockets:
            changes["proxy_set_header Upgrade $http_upgrade;"] = ""
        site = NGINX_CONFIGURATION.read_text(encoding="utf-8")
        for documented, ours in changes.items():
            assert documented in site
            site = site.replace(documented, ours)
        scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        whole = "error_log stderr info; daemon off; master_process off; pid pid; events {} "
        whole += f"http {{ access_log {self.log}; {scratch}\n{site}}}"
        (self._folder / "nginx.conf").write_text(whole, encoding="utf-8")

    def start(self):
        self._launch([self._program, "-p", self._folder, "-c", "nginx.conf", "-e", "stderr"])
        return self.wait()


class PgBouncer:
    """Runs in transaction mode, with fewer connections to the cluster than one server asks for."""

    def __init__(self, cluster):
        self._program = shutil.which("pgbouncer", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        if not self._program:
            pytest.skip("NO POOLER TEST RAN: install pgbouncer")
        self._cluster, self.port = cluster, free_port()

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="bzzz-pgbouncer-"))
        self._folder.chmod(0o755)
        (self._folder / "users").write_text('"bzzz" ""', encoding="utf-8")
        settings = (
            f"[databases]\n* = host=127.0.0.1 port={self._cluster.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {self.port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        (self._folder / "pgbouncer.ini").write_text(settings, encoding="utf-8")
        self.process = subprocess.Popen([self._program, "-q", "pgbouncer.ini"], cwd=self._folder, **_NOT_ROOT)

        def listens():
            assert self.process.poll() is None
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        eventually(listens)
        return self

    def __exit__(self, *raised):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self._folder)

    def new_database(self):
        return self._cluster.new_database().replace(f":{self._cluster.port}/", f":{self.port}/")


class Postgres:
    """This is a cluster of its own, in a temporary folder. With `standby_of` it is a replica of another.

    Without `fsync` it is much quicker to fill, restart and delete, and still outlasts a `crash`.
    """

    def __init__(self, standby_of=None, fsync=True):
        self._primary, self._flags = standby_of, [] if fsync else ["-F"]
        found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
        initdb = next(filter(None, found), None)
        if not initdb:
            pytest.skip("NO POSTGRESQL TEST RAN: install PostgreSQL")
        self._programs, self.port, self._names = Path(initdb).resolve().parent, free_port(), count()

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="bzzz-postgres-")
        if _NOT_ROOT:
            shutil.chown(self._folder, **_NOT_ROOT)
        if self._primary:
            program, flags = "pg_basebackup", ["-h", "127.0.0.1", "-p", str(self._primary.port), "-R", "-c", "fast"]
        else:
            program, flags = "initdb", ["-A", "trust", "-E", "UTF8", "--no-locale"]
        command = [self._programs / program, "-D", "data", "-U", "bzzz", "--no-sync", *flags]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True, **_NOT_ROOT)
        return self.start()

    def __exit__(self, *raised):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen(command + self._flags, cwd=self._folder, stderr=subprocess.DEVNULL, **_NOT_ROOT)
        ready = [self._programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        eventually(lambda: subprocess.run(ready, check=False).returncode == 0)
        return self

    def crash(self):
        """Stops it with no checkpoint, so that starting again is a recovery."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(PATIENCE)

    def file(self, relative):
        return Path(self._folder, "data", relative)

    def run(self, statement, database="postgres"):
        """Returns the statement's first row, if it has any."""
        import psycopg

        with psycopg.connect(host="127.0.0.1", port=self.port, user="bzzz", dbname=database, autocommit=True) as opened:
            cursor = opened.execute(statement)
            return cursor.description and cursor.fetchone()

    def new_database(self, encoding="UTF8"):
        name = f"tables_{next(self._names)}"
        self.run(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}'")
        return f"postgresql://bzzz@127.0.0.1:{self.port}/{name}"
