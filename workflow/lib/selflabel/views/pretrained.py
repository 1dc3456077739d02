"""The vectors that pretrained models give to texts and pictures."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from math import ceil
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, TransformerMixin

from selflabel.errors import InputError
from selflabel.io.models import (
    DEFAULT_PICTURE_MODEL,
    DEFAULT_TEXT_MODEL,
    ModelFiles,
    model_checksum,
)

MAX_PARTS = 8  # of a long picture
MAX_TOKENS = 512  # in one part of a text, unless the model says less
TOKEN_LIMITS = [
    ("sentences", "max_seq_length"),
    ("tokenizer_config", "model_max_length"),
    ("config", "max_position_embeddings"),
]
UNCUT = {"truncation": None, "padding": None}
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
POOLED_OUTPUTS = ("sentence_embedding", "image_embeds")
POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
    "max": lambda tokens: tokens.max(axis=0),
    "mean": lambda tokens: tokens.mean(axis=0),
}


def fetch_model(name: str, kind: str) -> str:
    """Download, prepare and try a "picture" or "text" model once. Returns its pinned name."""
    return name if name == "none" else _load(name, kind).files.pinned


def rows_of(row: Callable[..., np.ndarray], items: Iterable, width: int, n_jobs: int) -> np.ndarray:
    """Each item goes through one thread by itself, so that nothing else can change its row."""
    with warnings.catch_warnings():  # Threads that read pictures could leave their filters behind.
        rows = Parallel(n_jobs, "threading", return_as="generator")(map(delayed(row), items))
        found = [each.astype(np.float32) for each in rows]
    return np.array(found, np.float32).reshape(len(found), width)


class _Model(TransformerMixin, BaseEstimator):
    kind: str
    name: str
    n_jobs: int

    def fit(self, X: Any = None, y: None = None) -> Self:
        return self

    def transform(self, X: Iterable) -> np.ndarray:
        """Shape: (items, the model's width). Each row has length 1."""
        if isinstance(X, str) or getattr(X, "ndim", 1) == 2:
            raise InputError(f"Give a list of {self.kind}s, not a table or a single {self.kind}.")
        return rows_of(self.vectorizer(), X, len(self.get_feature_names_out()), self.n_jobs)

    def vectorizer(self) -> Callable[[Any], np.ndarray]:
        """The function from one item to its vector."""
        if self.name == "none":
            return lambda _: np.empty(0)
        return _load(self.name, self.kind).vector

    def get_feature_names_out(self, input_features: None = None) -> np.ndarray:
        width = 0 if self.name == "none" else _load(self.name, self.kind).width
        return np.array([f"pretrained_{place:03d}" for place in range(width)], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return True


class TextModel(_Model):
    """Texts to vectors. A long text is read in parts, and a missing one counts as empty."""

    kind = "text"

    def __init__(self, name: str = DEFAULT_TEXT_MODEL, n_jobs: int = 1) -> None:
        self.name, self.n_jobs = name, n_jobs


class PictureModel(_Model):
    """RGB arrays to vectors. Nothing is cropped, and a long picture is seen in parts."""

    kind = "picture"

    def __init__(self, name: str = DEFAULT_PICTURE_MODEL, n_jobs: int = 1) -> None:
        self.name, self.n_jobs = name, n_jobs


class _Network:
    """A model in memory, which has shown on one item that it works."""

    def __init__(self, files: ModelFiles) -> None:
        from onnxruntime import InferenceSession, SessionOptions

        options = SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self.files = files
        with files.blamed(f"{files.graph} is no usable {files.kind} model"):
            self.session = InferenceSession(files.graph, options, ["CPUExecutionProvider"])
            self.inputs = {each.name: each.shape for each in self.session.get_inputs()}
            outputs = [output.name for output in self.session.get_outputs()]
            self.output = next((name for name in outputs if name in POOLED_OUTPUTS), outputs[0])
            text = files.kind == "text"
            self.parts = self._text_parts() if text else self._picture_parts()
            self.width = len(self.vector("a" if text else np.zeros((1, 1, 3), np.uint8)))

    def vector(self, item: Any) -> np.ndarray:
        """The direction of the mean over the item's parts, which are of one size."""
        total = np.sum(list(self.parts(item)), axis=0)
        if not np.isfinite(total).all():
            raise self.files.error("the model gives values that are not numbers")
        return total / (np.sqrt(np.square(total).sum()) or 1)

    def _run(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        with self.files.blamed(f"it does not run as a {self.files.kind} model"):
            return self.session.run([self.output], inputs)[0][0].astype(np.float64)

    def _text_parts(self) -> Callable[[Any], Iterator[np.ndarray]]:
        from tokenizers import Tokenizer

        settings = self.files.settings
        if not (description := settings("tokenizer")):
            raise self.files.error("it has no tokenizer.json")
        tokenizer: Any = Tokenizer.from_str(json.dumps(description | UNCUT))
        # Version 1 of tokenizers adds this step. conda-forge and transformers still have 0.23.
        encode = (tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer).encode
        bare, marked = encode("a", add_special_tokens=False).ids, encode("a").ids
        start = marked.index(bare[0])
        before, after = marked[:start], marked[start + len(bare) :]
        limit = min(MAX_TOKENS, *(settings(part).get(key) or np.inf for part, key in TOKEN_LIMITS))
        length = int(limit) - len(before) - len(after)
        pooling = settings("pooling")
        modes = [key.split("_")[2] for key in pooling if "_mode_" in key and pooling[key]]
        pool = POOLINGS[pooling.get("pooling_mode") or [*modes, "mean"][0]]

        def parts(item: Any) -> Iterator[np.ndarray]:
            missing = not isinstance(item, str) and str(item) in ("None", "nan", "<NA>")
            text = "" if missing else str(item).encode(errors="replace").decode()
            tokens = encode(text, add_special_tokens=False).ids
            for part in np.array_split(tokens, ceil(len(tokens) / length) or 1):
                # A model without start and end marks would get nothing at all for an empty text.
                ids = np.array([[*before, *part, *after] or [0]], np.int64)
                known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
                output = self._run({name: known[name] for name in known if name in self.inputs})
                yield pool(output) if output.ndim == 2 else output

        return parts

    def _picture_parts(self) -> Callable[[Any], Iterator[np.ndarray]]:
        from PIL import Image

        given = self.files.settings("preprocessor")
        name, shape = next(iter(self.inputs.items()))
        fixed = len(shape) == 4 and all(isinstance(side, int) for side in shape[2:])
        size = (shape[2:] if fixed else self.files.picture_shape())[::-1]
        resample = given.get("resample", Image.Resampling.BICUBIC)
        values = np.arange(256)[:, None].repeat(3, axis=1)  # what each byte of each channel becomes
        if given.get("do_rescale", True):
            values = values * given.get("rescale_factor", 1 / 255)
        if given.get("do_normalize", True):
            mean, std = given.get("image_mean", IMAGENET_MEAN), given.get("image_std", IMAGENET_STD)
            values = (values - mean) / std

        def parts(item: np.ndarray) -> Iterator[np.ndarray]:
            sides = item.shape[:2]
            count = min(max(sides) // min(sides), MAX_PARTS)
            for part in np.array_split(item, count, axis=int(np.argmax(sides))):
                small = Image.fromarray(part).resize(size, resample)
                bands = [values[:, n].take(np.asarray(small.getchannel(n))) for n in range(3)]
                output = self._run({name: np.array([bands], np.float32)})
                if output.ndim == 2:  # A transformer's tokens, with the class token first.
                    yield output[0]
                else:  # A convolution's maps, or one vector.
                    yield output.reshape(len(output), -1).mean(axis=1)

        return parts


def _load(name: str, kind: str) -> _Network:
    return _loaded(str(name), kind, model_checksum(str(name)))


@lru_cache(maxsize=4)
def _loaded(name: str, kind: str, checksum: str) -> _Network:
    """With the checksum in the cache's key, a folder that has changed is loaded again."""
    return _Network(ModelFiles(name, kind))
