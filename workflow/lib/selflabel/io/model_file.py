"""Opens and writes model.npz. docs/predict.md describes the format."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.storage import load_state, save_state

FORMAT = 1
PARTS = ("classes", "views", "method", "learner", "given", "checked")
_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError)
_INCOMPLETE = (LookupError, TypeError, ValueError, AttributeError)


def write_model(model: object, path: str | Path) -> None:
    save_state({"selflabel_model": FORMAT} | {part: getattr(model, part) for part in PARTS}, path)


def read_model(path: str | Path) -> dict[str, Any]:
    with naming_damage(path):
        state = load_state(path)
        if state["selflabel_model"] > FORMAT:
            raise InputError(
                f"{path} has format {state['selflabel_model']}, and this selflabel reads up to "
                f"format {FORMAT}. Install a newer release."
            )
        return {part: state[part] for part in PARTS}


@contextmanager
def naming_damage(path: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_UNREADABLE, *_INCOMPLETE):
        problem = "is damaged, or is no model" if Path(path).exists() else "does not exist"
        raise InputError(f'{path} {problem}. Name a model.npz that "label" wrote.') from None
