"""The gridway binary that GRIDWAY_BIN names, as child processes, and a proxy in front of them."""

import json
import os
import secrets
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

# A wall that is open at the bottom.
YARD = {"grid": ["..#..", "..#..", "....."], "diagonal": "never"}


class Server:
    """It has a SQLite file of its own, unless it is given a store."""

    def __init__(self, test, *flags, store=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = probe.getsockname()
        self._listen = f"127.0.0.1:{self.address[1]}"
        self.url = f"http://{self._listen}"
        self._test, self._flags = test, flags
        self._folder = Path(test.enterContext(TemporaryDirectory()))
        self._store = store or str(self._folder / "maps.db")
        self.launch()
        test.addCleanup(self.kill)

    def launch(self):
        """Starts the process, on the same port and store each time."""
        command = [os.environ["GRIDWAY_BIN"], "--listen", self._listen, "--store", self._store, *self._flags]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(self._listens)

    def freeze(self):
        """From now on it reads nothing and answers nothing, but its connections stay open."""
        self._process.send_signal(signal.SIGSTOP)
        os.waitpid(self._process.pid, os.WUNTRACED)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self._process.terminate()
        self._process.wait()
        self.launch()

    def back_up(self):
        self._run("backup")

    def restore(self):
        self.kill()
        self._run("restore")
        self.launch()

    def lock_store(self):
        """Takes the write lock of its SQLite file, for the rest of the test."""
        self._test.enterContext(closing(sqlite3.connect(self._store))).execute("BEGIN IMMEDIATE")

    def fill_buffers(self):
        """Holds 3.5 MB of `--buffer-mb` with an upload that never ends."""
        self._hog = self._test.enterContext(socket.create_connection(self.address))
        self._hog.sendall(b"PUT /maps/hog HTTP/1.1\r\nhost: test\r\ncontent-length: 3600000\r\n\r\n" + b" " * 3_500_000)
        eventually(lambda: self.metric("gridway_buffer_bytes ") >= 3_500_000)

    def free_buffers_after_two_refusals(self):
        eventually(lambda: self.metric("shed_requests_total") >= 2)
        self._hog.close()

    def metric(self, *parts):
        """Adds up the series of `/metrics` whose lines contain all of `parts`."""
        with urlopen(f"{self.url}/metrics") as answer:
            lines = [line for line in answer.read().decode().splitlines() if not line.startswith("#")]
        return sum(float(line.split()[-1]) for line in lines if all(part in line for part in parts))

    def _run(self, command):
        arguments = [command, self._folder / "backup", "--store", self._store]
        done = subprocess.run([os.environ["GRIDWAY_BIN"], *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    def _listens(self):
        assert self._process.poll() is None, "the server has exited"
        with socket.socket() as probe:
            return probe.connect_ex(self.address) == 0


def new_database(test):
    """Returns the address of an empty PostgreSQL database."""
    admin, name = os.environ["GRIDWAY_TEST_POSTGRES"], f"clients_{secrets.token_hex(4)}"
    psql = ["psql", "--quiet", admin, "--command"]
    subprocess.run([*psql, f"CREATE DATABASE {name}"], check=True)
    test.addCleanup(subprocess.run, [*psql, f"DROP DATABASE {name} WITH (FORCE)"], check=True)
    return f"{admin.rpartition('/')[0]}/{name}"


class Proxy(ThreadingHTTPServer):
    """Passes each request to the next server in turn, and answers 502 for one that is down."""

    request_queue_size = 128

    def __init__(self, test, servers):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.turns = cycle(servers)
        # The statuses with which it answers the next requests by itself.
        self.failures = []
        # What it has been asked: for each request its `length`, and for a tick its `edit` and its count of `questions`.
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)


class Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        tick = json.loads(body) if self.path.endswith("/tick") else {}
        questions = len(tick.get("requests", []))
        self.server.requests.append({"length": len(body), "edit": bool(tick.get("edit")), "questions": questions})
        status, kind, answer = 502, "text/html", b"<h1>The proxy failed</h1>"
        if self.server.failures:
            status = self.server.failures.pop(0)
        else:
            with suppress(OSError, HTTPException), closing(HTTPConnection(*next(self.server.turns).address)) as server:
                server.request(self.command, self.path, body, dict(self.headers))
                response = server.getresponse()
                status, kind, answer = response.status, response.getheader("content-type", ""), response.read()
        self.send_response_only(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", len(answer))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_PUT = do_DELETE = forward

    def handle(self):
        # A client hangs up at its deadline.
        with suppress(ConnectionError):
            super().handle()


def eventually(holds):
    end = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.01)
