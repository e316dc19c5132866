import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import psutil
import pytest

from config.home import PROJECT, Home
from config.services.keeper import Post
from config.services.lease import retire_leftovers
from config.services.model import free_port

PATIENCE_SECONDS = 180


def eventually(condition):
    """The limit only keeps a broken run from hanging."""
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, 0.05
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
        # Asking a starting server ten times a second takes the core that it needs.
        pause = min(pause * 1.5, 1)
    return result


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Installation:
    """The real command, with a home of its own and embedded services."""

    def __init__(self, root, **settings):
        self.home = Home(root)
        replaced = ("DATABASE_URL", "REDIS_URL", "HALEWISE_LLM_", "HALEWISE_SECRET_KEY")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(replaced)}
        self.environment |= {"HALEWISE_HOME": str(root), **settings}
        self.port = free_port()
        self.started = []

    def start(self, *arguments, **settings):
        process = subprocess.Popen(
            [sys.executable, PROJECT / "manage.py", *arguments],
            env=self.environment | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def run(self, *arguments, **settings):
        process = self.start(*arguments, **settings)
        output, errors = process.communicate(timeout=PATIENCE_SECONDS)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def python(self, code, **settings):
        done = self.run("shell", "--no-imports", "-c", f"from participants.models import User\n{code}", **settings)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def health(self):
        with suppress(httpx2.TransportError):
            return httpx2.get(f"http://127.0.0.1:{self.port}/healthz", trust_env=False, timeout=30).json()
        return {}

    def up(self, until=lambda health: health.get("ready"), **settings):
        process = self.start("up", "--port", str(self.port), **settings)
        eventually(lambda: process.poll() is not None or until(self.health()))
        assert process.poll() is None, process.communicate()[1]
        return process

    def pid(self, service):
        state = Post(self.home, service).read_state()
        return state and state.pid

    def stop(self):
        for process in self.started:
            process.kill()
            process.wait()
        retire_leftovers(self.home)


@pytest.fixture
def install(tmp_path):
    made = []

    def make(name="home", **settings):
        made.append(Installation(tmp_path / name, **settings))
        return made[-1]

    yield make
    for installation in made:
        installation.stop()


class ScriptedModel(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply("application/json", json.dumps({"data": [{"id": "scripted"}]}))

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        chunk = {"choices": [{"index": 0, "delta": {"content": "Hello"}, "finish_reason": "stop"}]}
        self.reply("text/event-stream", f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n")

    def reply(self, kind, body):
        self.send_response(401 if self.headers["Authorization"] == "Bearer wrong" else 200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
