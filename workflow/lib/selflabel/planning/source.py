"""The data that a run works on: its name, items, labels and checksums."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.io.folder import SAMPLE_LABELS, implied_labels, list_pictures, sample_pictures
from selflabel.io.spelling import same_class, unify_labels
from selflabel.io.vistex import VISTEX_PICTURES, has_vistex
from selflabel.settings import Settings

RESULTS = Path("results")
VISTEX_FOLDER = Path("resources/vistex")
VISTEX_SIDE = 512
BUILT_IN = ("sample", "vistex")
PICTURE_VIEWS = ("correlogram", "histogram")
TABLE_SETTINGS = {"label_column", "id_column", "group_column", "views"}
_UNSAFE_IN_A_NAME = re.compile(r"[^\w .+-]|^[ .-]|[ .]$")


@dataclass(frozen=True)
class Source:
    """Nothing is read until it is asked for, so a job on a cluster pays only for its own needs."""

    data: str
    settings: Settings

    @cached_property
    def name(self) -> str:
        given = self.settings.name
        if given and _UNSAFE_IN_A_NAME.search(given):
            raise InputError(f"setting name = {given!r}: use letters, digits, spaces and . _ + -")
        path = Path(os.path.normpath(self.path.absolute()))
        name = given or _UNSAFE_IN_A_NAME.sub("_", path.stem if self.is_table else path.name)
        if name.casefold() in ("", "selftraining"):
            raise InputError(f'The results cannot go to "results/{name}". Set name= to another.')
        return name

    @property
    def folder(self) -> Path:
        return RESULTS / self.name

    @property
    def path(self) -> Path:
        return VISTEX_FOLDER if self.data == "vistex" else Path(self.data).expanduser()

    @cached_property
    def is_table(self) -> bool:
        return self.data not in BUILT_IN and self.path.is_file()

    @property
    def is_pending(self) -> bool:
        """Whether the pictures have yet to be downloaded."""
        return self.data == "vistex" and not has_vistex(VISTEX_FOLDER)

    @property
    def tile(self) -> int | str:
        return self.settings.tile or (16 if self.data == "sample" else 64)

    @cached_property
    def pictures(self) -> dict[str, str]:
        if self.data == "sample":
            files = sample_pictures()
        elif self.data == "vistex":
            files = {name: VISTEX_FOLDER / name for name in VISTEX_PICTURES}
        elif not self.path.exists():
            raise InputError(
                f"setting data = {self.data!r}: there is no such folder or file. "
                f"A relative path starts from {Path.cwd()}."
            )
        else:
            files = list_pictures(self.path, skip=[RESULTS])
        return {name: str(file) for name, file in files.items()}

    @cached_property
    def table(self) -> Any:
        from selflabel.io.tables import read_table  # runs on pictures start faster without

        return read_table(self.path, **self.settings.model_dump(include=TABLE_SETTINGS))

    @property
    def ids(self) -> list[str]:
        return self.table.ids.tolist() if self.is_table else list(self.pictures)

    @property
    def views(self) -> list[str]:
        return list(self.table.views if self.is_table else PICTURE_VIEWS)

    @cached_property
    def own_labels(self) -> dict[str, str]:
        """What the label column, or the folder and file names, say."""
        if self.is_table:
            found = dict(zip(self.ids, self.table.labels.tolist(), strict=True))
        else:
            found = SAMPLE_LABELS if self.data == "sample" else implied_labels(self.pictures)
        return {item: label for item, label in found.items() if label}

    @cached_property
    def labels(self) -> dict[str, str]:
        """The label of each labelled item. A labels file replaces names, and adds to a column."""
        if not self.settings.labels:
            return self.own_labels
        merged = (self.own_labels if self.is_table else {}) | self.read_typed(self.settings.labels)
        return dict(zip(merged, unify_labels(list(merged.values())), strict=True))

    @property
    def classes(self) -> list[str]:
        return sorted(set(self.labels.values()))

    def read_typed(self, files: list[str]) -> dict[str, str]:
        from selflabel.io.labels import read_labels

        typed: dict[str, str] = {}
        for file in files:
            for item, label in read_labels(Path(file).expanduser(), self.ids).items():
                if not same_class(typed.setdefault(item, label), label):
                    raise InputError(
                        f'{file}: "{item}" is "{label}" here, and "{typed[item]}" in an earlier '
                        "file. Keep one of the two."
                    )
        return typed

    @cached_property
    def _file_checksums(self) -> dict[str, str]:
        files = {self.path.name: str(self.path)} if self.is_table else self.pictures
        return {name: _checksum(Path(file)) for name, file in files.items()}

    @property
    def checksums(self) -> dict[str, str]:
        # Asked again when the job starts, which is after the download.
        return {} if self.is_pending else self._file_checksums

    @property
    def is_vistex(self) -> bool:
        if self.is_table or self.settings.labels:
            return False
        names = {Path(name).name for name in self.pictures}
        return names <= set(VISTEX_PICTURES) and len(self.classes) == 4

    def size_of(self, picture: str) -> tuple[int, int]:
        from selflabel.io.pictures import picture_size

        return picture_size(self.pictures[picture])

    @cached_property
    def title(self) -> str:
        """How figures and reports name the data."""
        if self.data == "sample":
            return 'the sample, not VisTex (for that, run the target "thesis")'
        if not self.is_vistex:
            return self.settings.name or (self.path.name if self.is_table else self.name)
        side = VISTEX_SIDE if self.is_pending else self.size_of(self.ids[0])[0]
        share = "" if len(self.ids) == len(VISTEX_PICTURES) else f"{len(self.ids)} of "
        return f"VisTex, {share}{len(VISTEX_PICTURES)} pictures of {side} × {side}"


def digest(content: Mapping[str, Any]) -> str:
    """Stands in for a large value among a rule's params."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Make it readable.") from error
