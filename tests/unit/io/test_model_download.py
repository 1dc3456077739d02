"""Downloads from a hub of our own on this computer. The hub's client reads its address once, so
each call runs in a new process."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tiny_models import text_model

COMMIT = "c0ffee" + "0" * 34
FETCH = """
import sys
from selflabel.errors import InputError
from selflabel.io.models import ModelFiles
try:
    for name in sys.argv[1:]:
        print(ModelFiles(name, "text").pinned)
except InputError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        files = self.server.files
        if self.path.startswith("/api/models/lab/tiny"):
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": "lab/tiny", "sha": COMMIT, "siblings": siblings}).encode()
        else:
            body = files.get(self.path.removeprefix(f"/lab/tiny/resolve/{COMMIT}/"))
        self.send_response(404 if body is None else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    folder = Path(text_model(tmp_path / "model"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        server.files |= {"modelling.py": b"code", "pytorch_model.bin": b"pickle"}
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def python(program, tmp_path, port, *arguments):
    kept = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    ours = {"HF_HOME": str(tmp_path / "cache"), "HF_ENDPOINT": f"http://127.0.0.1:{port}"}
    env = kept | ours | {"no_proxy": "127.0.0.1"}
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_model_is_downloaded_once_and_without_code(hub, tmp_path):
    pinned = f"lab/tiny@{COMMIT}"
    assert python(FETCH, tmp_path, hub.server_port, "lab/tiny") == [pinned]
    downloaded = {path.rpartition("/")[2] for path in hub.asked if "/resolve/" in path}
    assert downloaded == {"model.onnx", "tokenizer.json"}
    assert all("lab/tiny" in path for path in hub.asked)
    hub.asked.clear()
    assert python(FETCH, tmp_path, hub.server_port, "lab/tiny", pinned) == [pinned] * 2
    assert hub.asked == []


def test_a_download_that_broke_off_is_finished_later(hub, tmp_path):
    graph, hub.files["model.onnx"] = hub.files["model.onnx"], None
    assert "could not be downloaded" in python(FETCH, tmp_path, hub.server_port, "lab/tiny")[0]
    hub.files["model.onnx"] = graph
    assert python(FETCH, tmp_path, hub.server_port, "lab/tiny") == [f"lab/tiny@{COMMIT}"]


def test_without_a_network_the_error_names_none(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (message,) = python(FETCH, tmp_path, deaf.getsockname()[1], "lab/tiny")
    assert "could not be downloaded" in message and "text_model=none" in message


def test_none_needs_no_network_and_none_of_the_models_packages(hub, tmp_path):
    program = """
import sys, numpy
from selflabel.views.pictures import PictureViews
from selflabel.views.pretrained import TextModel
views = PictureViews("none")
views.fit_transform([numpy.zeros((4, 4, 3), "uint8")])
print(views.state()["picture_model"], TextModel("none").transform(["oak"]).shape)
print({"huggingface_hub", "onnx", "onnxruntime", "tokenizers"} & set(sys.modules))
"""
    assert python(program, tmp_path, hub.server_port) == ["none (1, 0)", "set()"]
    assert hub.asked == []
