"""Builds an archive laid out like MIT's VisTex.tar.gz from made-up pictures, and serves it."""

import hashlib
import io
import tarfile
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import ncompress
import numpy as np

from selflabel.io.vistex import VISTEX_PICTURES

COLOURS = {"Bark": (130, 90, 60), "Fabric": (90, 90, 150), "Leaves": (60, 140, 60)}


def picture(name, side=512):
    """A PPM of coloured blocks: each class has its own tint, and no two tiles are alike."""
    rng = np.random.default_rng(list(name.encode()))
    blocks = rng.normal(COLOURS.get(name.split(".")[0], (150, 140, 110)), 30, (32, 32, 3))
    pixels = blocks.clip(0, 255).astype(np.uint8).repeat(side // 32, 0).repeat(side // 32, 1)
    return f"P6\n# made up\n{side} {side}\n255\n".encode() + pixels.tobytes()


def tar(members, mode="w"):
    """A tar file of {path: bytes}; a str in place of the bytes makes a symbolic link."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for path, content in members.items():
            member = tarfile.TarInfo(path)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@cache
def build_archive():
    """The bytes of a VisTex.tar.gz with both sizes, the links, and one picture too many."""
    names = (*VISTEX_PICTURES, "Water.0000.ppm")
    inner = {
        f"FLAT{side}": {f"VisTex/FLAT/{side}x{side}/{name}": picture(name, side) for name in names}
        for side in (512, 128)
    }
    inner["Images"] = {
        f"VisTex/Images/Reference/{name.split('.')[0]}/{name}": f"../../../FLAT/512x512/{name}"
        for name in names
    }
    outer = {
        f"VisionTexture/{name}.tar.Z": ncompress.compress(tar(members))
        for name, members in inner.items()
    }
    return tar(outer, "w:gz")


def checksum(archive):
    return hashlib.sha256(archive).hexdigest()


@contextmanager
def serve(archive, cut_at=None, status=200):
    """Serve `archive` on loopback and yield its URL. `cut_at` hangs up after so many bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Length", str(len(archive)))
            self.end_headers()
            self.wfile.write(archive[:cut_at])

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/VisTex.tar.gz"
        finally:
            server.shutdown()
            thread.join()
