"""The gridway binary that GRIDWAY_BIN names, as a child process with a store of its own."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase
from urllib.request import urlopen

from gridway import wire

# A wall that is open at the bottom.
YARD: wire.MapUpload = {"grid": ["..#..", "..#..", "....."], "diagonal": "never"}


class Server:
    def __init__(self, test: TestCase, *flags: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = probe.getsockname()
        listen = f"127.0.0.1:{self.address[1]}"
        self.url = f"http://{listen}"
        self.store = Path(test.enterContext(TemporaryDirectory()), "maps.db")
        self._command = [os.environ["GRIDWAY_BIN"], "--listen", listen, "--store", str(self.store), *flags]
        self.launch()
        test.addCleanup(self.kill)

    def launch(self) -> None:
        """Starts the process, on the same port and store each time."""
        self._process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        eventually(self._listens)

    def freeze(self) -> None:
        """From now on it reads nothing and answers nothing, but its connections stay open."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._process.send_signal(signal.SIGCONT)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def metric(self, *parts: str) -> float:
        """Adds up the series of `/metrics` whose lines contain all of `parts`."""
        with urlopen(f"{self.url}/metrics") as answer:
            lines = [line for line in answer.read().decode().splitlines() if not line.startswith("#")]
        return sum(float(line.split()[-1]) for line in lines if all(part in line for part in parts))

    def ticks(self) -> float:
        return self.metric("http_requests_total", "/tick")

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(self.address) == 0


def eventually(holds: Callable[[], bool]) -> None:
    end = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.02)
