"""Runs the real magic-wormhole transit relay in a subprocess, for tests and benchmarks."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pitchnet.wire.invite import Relays

_START_SECONDS = 60


class RelayProcess:
    """A local transit relay that runs while in `with`. `tcp` and `ws` are its two URLs.

    `prefix` goes before the command, for example to run it in a network namespace.
    """

    def __init__(self, address="127.0.0.1", prefix=()):
        self.address = address
        self._prefix = prefix
        self.port = self.ws_port = 0

    def start(self):
        """Start the relay and wait until it listens. A restart uses the same ports as before."""
        ports = [f"tcp:{port}:interface={self.address}" for port in (self.port, self.ws_port)]
        command = [*self._prefix, sys.executable, "-m", "twisted", "--log-format=text"]
        command += ["transitrelay", "--port", ports[0], "--websocket", ports[1]]
        command += ["--websocket-url", f"ws://{self.address}"]
        log = Path(self._folder.name) / "log"
        with log.open("w") as output:
            self._popen = subprocess.Popen(command, stdout=output, stderr=output)
        deadline = time.monotonic() + _START_SECONDS
        while True:
            listening = re.findall(r"starting on (\d+)", log.read_text("utf-8"))
            if len(listening) >= 2:
                break
            assert self._popen.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.02)
        self.port, self.ws_port = map(int, listening)

    def kill(self):
        self._popen.kill()
        self._popen.wait()

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    @property
    def tcp(self):
        return f"tcp://{self.address}:{self.port}"

    @property
    def ws(self):
        return f"ws://{self.address}:{self.ws_port}"

    @property
    def place(self):
        """This relay as the meeting place of a table."""
        return Relays((self.tcp,))
