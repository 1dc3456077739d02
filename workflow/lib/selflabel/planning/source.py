"""The data that a run works on, as far as its name and a listing of its files tell."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from selflabel.errors import InputError
from selflabel.io.folder import BUILT_IN, VISTEX_FOLDER, files_of, folder_of, model_file
from selflabel.io.vistex import VISTEX_PICTURES, has_vistex
from selflabel.settings import Settings

RESULTS = Path("results")
_UNSAFE_IN_A_NAME = re.compile(r"[^\w .+-]|^[ .-]|[ .]$")


@dataclass(frozen=True)
class Source:
    """Nothing is listed until it is asked for, so a job on a cluster pays only for its needs."""

    data: str
    settings: Settings

    @cached_property
    def name(self) -> str:
        given = self.settings.name
        if given and _UNSAFE_IN_A_NAME.search(given):
            raise InputError(f"setting name = {given!r}: use letters, digits, spaces and . _ + -")
        if not given and self.data in BUILT_IN:
            return self.data
        path = Path(os.path.normpath(self.path.absolute()))
        name = given or _UNSAFE_IN_A_NAME.sub("_", path.stem if self.is_table else path.name)
        if name.casefold() in ("", "selftraining") or len(name.encode()) > 200:
            raise InputError(f'The results cannot go to "results/{name}". Set name= to another.')
        return name

    @property
    def folder(self) -> Path:
        return RESULTS / self.name

    @property
    def annotations(self) -> Path:
        return Path("annotations", f"{self.name}.csv")

    @property
    def path(self) -> Path:
        return folder_of(self.data)

    @cached_property
    def is_table(self) -> bool:
        return self.data not in BUILT_IN and os.path.isfile(self.path)  # noqa: PTH113 (any length)

    @property
    def kind(self) -> str:
        """Of the pretrained model that suits it."""
        return "text" if self.is_table else "picture"

    @property
    def tile(self) -> int | str:
        return self.settings.tile or (16 if self.data == "sample" else 64)

    @cached_property
    def files(self) -> dict[str, str]:
        """The table, or each picture by its id."""
        if self.data == "sample_tiles" and not self.path.exists():
            return {}  # a job has yet to make them
        self.inputs("items")
        return files_of(self.data)

    def files_of(self, what: str) -> dict[str, str]:
        """The user's files behind "items", "labels", "picture_model" or "text_model"."""
        settings = self.settings
        if what == "items":
            return self.files | model_file(settings.model)
        if what == "labels":
            files = _paths(settings.labels + settings.checked)
            files += filter(Path.exists, [self.annotations])
        else:
            folder = Path(getattr(settings, what)).expanduser()  # empty for a name on the hub
            files = sorted(filter(Path.is_file, folder.rglob("[!.]*")))
        return {str(file): str(file) for file in files}

    def inputs(self, what: str) -> list[str]:
        """Those files as a rule's inputs. A folder stands for its pictures, which may be many."""
        if what == "items":
            files = [self.path] * (self.data not in BUILT_IN) + _paths([self.settings.model])
        else:
            files = _paths(self.settings.labels + self.settings.checked)
        if missing := [file for file in files if not os.path.exists(file)]:  # noqa: PTH110
            raise InputError(
                f"{missing[0]}: there is no such folder or file. "
                f"A relative path starts from {Path.cwd()}."
            )
        return list(map(str, files))

    @cached_property
    def is_vistex(self) -> bool:
        if self.is_table or self.settings.labels:
            return False
        names = {name.rpartition("/")[2] for name in self.files}
        return names <= set(VISTEX_PICTURES) and len({name[0] for name in names}) == 4

    @cached_property
    def title(self) -> str:
        """How figures and reports name the data."""
        if self.data == "sample":
            return 'the sample, not VisTex (for that, run the target "thesis")'
        if not self.is_vistex:
            return self.settings.name or (self.path.name if self.is_table else self.name)
        from selflabel.io.pictures import picture_size  # other runs start faster without

        is_pending = self.data == "vistex" and not has_vistex(VISTEX_FOLDER)
        side = 512 if is_pending else picture_size(min(self.files.values()))[0]
        share = "" if len(self.files) == len(VISTEX_PICTURES) else f"{len(self.files)} of "
        return f"VisTex, {share}{len(VISTEX_PICTURES)} pictures of {side} × {side}"


def _paths(names: Iterable[str | None]) -> list[Path]:
    return [Path(name).expanduser() for name in names if name]
