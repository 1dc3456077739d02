"""Random streams that depend on just what should matter."""

import hashlib
import json

import numpy as np


def rng_for(seed: int, *purpose: str | int) -> np.random.Generator:
    """The same stream for the same seed and purpose, whichever job asks and in whatever order."""
    digest = hashlib.sha256(json.dumps([seed, *purpose]).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
