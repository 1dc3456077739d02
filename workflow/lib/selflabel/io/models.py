"""Finds a pretrained model in a folder, in the cache or on huggingface.co. Light to import."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.io.versions import checksum, load_json, whole_or_not_at_all

DEFAULT_PICTURE_MODEL = "facebook/dinov2-small"
DEFAULT_TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    DEFAULT_PICTURE_MODEL: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    DEFAULT_TEXT_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
GRAPH_VERSION = 2  # Raise it when graphs.py changes, so that cached graphs are built again.

_WEIGHTS = "model.safetensors"
_ARCHITECTURES = {"picture": "dinov2", "text": "bert"}  # whose graphs can be built from weights
# The only files that are downloaded beside the weights. None of them is code.
_SETTINGS = {
    "config": "config.json",
    "preprocessor": "preprocessor_config.json",
    "tokenizer": "tokenizer.json",
    "tokenizer_config": "tokenizer_config.json",
    "sentences": "sentence_bert_config.json",
    "pooling": "1_Pooling/config.json",
}

# Both libraries read these when they are imported.
os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1"}


class ModelFiles:
    """A model on this computer. It is downloaded, and its graph is built, if that is still to do.

    `pinned` is a name that means this very model for good, and `graph` is its ONNX file.
    """

    def __init__(self, name: str, kind: str) -> None:
        self.name, self.kind = os.fspath(name), kind
        source, version = _split(self.name)
        if Path(source).is_dir():
            self.folder, self.files = Path(source).resolve(), _files_in(Path(source))
            self.pinned = f"{self.folder}@{model_checksum(source)}"
            if version and not self.pinned.endswith(version):
                raise self.error("the folder has changed since it was used", "Put its files back")
        else:
            self.folder, self.files = self._cached(source, version or "main")
            self.pinned = f"{source}@{self.folder.name}"
        weights = self._weights(self.files)
        self.graph = self._built() if weights == _WEIGHTS else self.folder / weights

    def error(self, problem: str, cure: str = "Name another model") -> InputError:
        key = f"{self.kind}_model"
        return InputError(f"{key}={self.name}: {problem}. {cure}, or do without: {key}=none.")

    @contextmanager
    def blamed(self, problem: str, cure: str = "Name another model") -> Iterator[None]:
        """For the errors of ONNX Runtime, tokenizers and HTTP, which share no narrower class."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            reason = (str(error).strip() or repr(error)).splitlines()[0]
            raise self.error(f"{problem} ({reason})", cure) from error

    def settings(self, part: str) -> dict[str, Any]:
        """The content of one of the model's JSON files; empty if it has no such file."""
        file = _SETTINGS[part]
        with self.blamed(f"its {file} is damaged", "Replace that file"):
            return dict(load_json(self.folder / file)) if file in self.files else {}

    def picture_shape(self) -> tuple[int, int]:
        """The height and width that the model's preprocessor gives."""
        given = self.settings("preprocessor")
        crop = given.get("crop_size") if given.get("do_center_crop") else None
        size = crop or given.get("size", 224)
        sides: Any = size if isinstance(size, dict) else {"shortest_edge": size}
        side = sides.get("shortest_edge", 224)
        return sides.get("height", side), sides.get("width", side)

    def _weights(self, files: list[str]) -> str:
        graphs = [file for file in files if file.endswith(".onnx")]
        choices = ["model.onnx", "onnx/model.onnx", *(graphs if len(graphs) == 1 else []), _WEIGHTS]
        # A default always runs as our own graph, whatever else its maker offers.
        for file in [_WEIGHTS] if _split(self.name)[0] in REVISIONS else choices:
            if file in files:
                return file
        raise self.error("it has no model.onnx", "Export the model to ONNX under that name")

    def _cached(self, repository: str, revision: str) -> tuple[Path, list[str]]:
        """The folder and its files. A record, written last, shows that a download is whole."""
        if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", repository):
            raise self.error("there is no such folder", "Correct the path")
        from huggingface_hub import constants

        record = _cache_file(f"{repository}@{revision}", "json")
        if record.exists():
            place, files = load_json(record)
            folder = Path(constants.HF_HUB_CACHE, place)
            if all((folder / file).exists() for file in files):
                return folder, files
        folder, files = self._download(repository, revision)
        content = json.dumps([folder.relative_to(folder.parents[2]).as_posix(), files]).encode()
        self._write(content, _cache_file(f"{repository}@{folder.name}", "json"))
        self._write(content, record)
        return folder, files

    def _download(self, repository: str, revision: str) -> tuple[Path, list[str]]:
        from huggingface_hub import hf_hub_download, model_info

        cure = "Check the name, and run once with a connection to huggingface.co"
        with self.blamed("it is no folder, and could not be downloaded", cure):
            listing = model_info(repository, revision=revision, timeout=10)
            offered = [file.rfilename for file in listing.siblings or []]
            weights = self._weights(offered)
            # A large graph keeps its numbers in a second file, such as model.onnx_data.
            files = [f for f in offered if f in _SETTINGS.values() or f.startswith(weights)]
            paths = [hf_hub_download(repository, file, revision=listing.sha) for file in files]
        return Path(paths[0]).parents[files[0].count("/")], files

    def _built(self) -> Path:
        config, wanted = self.settings("config"), _ARCHITECTURES[self.kind]
        if (config.get("model_type"), config.get("hidden_act", "gelu")) != (wanted, "gelu"):
            problem = f"it has no model.onnx, and is not a {self.kind} model of the type {wanted}"
            raise self.error(problem, "Name an ONNX model")
        graph = _cache_file(f"{self.pinned} {GRAPH_VERSION}", "onnx")
        if not graph.exists():
            from selflabel.io.graphs import build_graph

            with self.blamed("its weights cannot be used"):
                content = build_graph(self.folder / _WEIGHTS, config, self.picture_shape())
            self._write(content, graph)
        return graph

    def _write(self, content: bytes, path: Path) -> None:
        """All or nothing, even if the run is killed or another writes the same file."""
        cure = "Set HF_HOME to a folder with free space"
        with self.blamed(f"{path} cannot be written", cure), whole_or_not_at_all(path) as draft:
            draft.write_bytes(content)


def model_checksum(name: str) -> str:
    """Changes when the model does: with a folder's content, or the revision. Needs no network."""
    source, version = _split(name)
    if not Path(source).is_dir():
        return hashlib.sha256(f"{source}@{version}".encode()).hexdigest()[:16]
    folder = Path(source)
    parts = (os.fsencode(f) + bytes.fromhex(checksum(folder / f)) for f in _files_in(folder))
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _split(name: str) -> tuple[str, str]:
    """The folder or repository, and the checksum or revision if one is known."""
    source = str(Path(name).expanduser()) if name.startswith("~/") else name
    if Path(source).is_dir():
        return source, ""
    rest, marked, version = source.rpartition("@")
    return (rest, version) if marked else (source, REVISIONS.get(source, ""))


def _files_in(folder: Path) -> list[str]:
    patterns = ("*.onnx*", "onnx/*.onnx*", _WEIGHTS, *_SETTINGS.values())
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _cache_file(key: str, suffix: str) -> Path:
    from huggingface_hub import constants

    name = hashlib.sha256(os.fsencode(key)).hexdigest()[:32]
    return Path(constants.HF_ASSETS_CACHE, "selflabel", f"{name}.{suffix}")
