"""What the rules ask about a run: its settings, its data, and the names of its jobs."""

import math
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from selflabel.errors import InputError
from selflabel.home import HOME
from selflabel.io.folder import VISTEX_FOLDER, identity
from selflabel.io.versions import input_version, load_json, load_record, output_version
from selflabel.io.vistex import has_vistex
from selflabel.planning.source import Source
from selflabel.planning.studies import StudyPlan
from selflabel.settings import Settings
from selflabel.studies.conditions import shard_names

REWRITTEN = ("features.csv", "labels.csv", "labels.xlsx", "probabilities.csv", "sorted", "work")
TABLE_SETTINGS = ("label_column", "id_column", "group_column", "views", "text_columns", "encoding")
# Rough processor seconds, by which the describing is cut into shards.
SECONDS_PER_PICTURE, SECONDS_WITHOUT_MODEL, SECONDS_PER_CHARACTER = 0.12, 0.01, 4e-5


@contextmanager
def without_traceback() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


class Plan:
    """Planning reads no more of the user's files than their sizes and dates, and changes nothing.

    What else it must know, it takes from the checkpoints `read_items` and `read_labels`.
    """

    def __init__(self, config: Mapping[str, Any], checkpoints: Any = None) -> None:
        self.checkpoints, self.root = checkpoints, Path()  # a module's prefix moves the root
        with without_traceback():
            self.settings = settings = load_settings(config)
            default = "vistex" if has_vistex(VISTEX_FOLDER) else "sample"
            self.source = Source(settings.data or default, settings)
            # `thesis` works on VisTex even where the default is still the sample.
            is_open = settings.data is None and settings.name is None
            self.sources = {"vistex": Source("vistex", settings)} if is_open else {}
            self.sources[self.source.name] = self.source
            self.studies = StudyPlan(settings)
            for name in self.studies.sweeps if "sweeps" in config else ():
                self.studies.variants(name)
        self.input_version = cache(self._input_version)
        self.output_version = cache(lambda name, of: output_version(self.version_file(name, of)))

    def __getitem__(self, name: str) -> Source:
        """The data whose results go to `results/NAME`."""
        return self.sources[name]

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: getattr(self.settings, key) for key in keys}

    def about(self, name: str) -> dict[str, Any]:
        return load_json(self.checkpoints.read_items.get(name=name).output.about)

    def counts(self, name: str) -> dict[str, Any]:
        return load_json(self.checkpoints.read_labels.get(name=name).output.counts)

    def found(self, name: str, file: str) -> dict[str, Any]:
        """For params, which are asked again when their job starts: empty until the file is made."""
        return load_record(self.root / self[name].folder / "work" / f"{file}.json")

    def reading_settings(self, name: str) -> dict[str, Any]:
        source = self[name]
        own = self.pick(*TABLE_SETTINGS) if source.is_table else {}
        return {"data": source.data, "is_table": source.is_table, "table": own} | self.pick("model")

    def vistex_request(self) -> dict[str, Any]:
        """The last one while all pictures are there, so that only missing ones start a download."""
        last = load_record(VISTEX_FOLDER / "request.json")
        new = self.pick("vistex_source", "vistex_sha256") | {"number": last.get("number", 0) + 1}
        return last if last and has_vistex(VISTEX_FOLDER) else new

    def label_settings(self) -> dict[str, Any]:
        draw = ("check_count", "seed") if self.settings.checked else ()
        columns = ("id_column", "label_column", "encoding")
        return self.pick("labels", "checked", "folder_labels", *columns, *draw)

    def version_file(self, name: str, of: str) -> Path:
        return self.root / self[name].folder / "work" / "versions" / f"{of}.json"

    def _input_version(self, name: str, of: str) -> str:
        """`of` is "items", "labels", "picture_model" or "text_model"."""
        with without_traceback():
            self.check_ownership(self[name])
            return input_version(self[name].files_of(of), self.version_file(name, of))

    def check_ownership(self, source: Source) -> None:
        """A results folder serves one data set, and holds no input that a job might replace."""
        folder = self.root / source.folder
        owned = {folder: folder / "source.json"}
        if source.annotations.exists():  # They outlive the results, so they have their own record.
            owned[source.annotations] = source.annotations.with_suffix(".source.json")
        for path, record in owned.items():
            stored = load_record(record)
            if stored and not stored.items() & identity(source.data).items():
                raise InputError(
                    f"{path} belongs to other data ({next(iter(stored.values()))}). Give this data "
                    f"another name=. If you have only moved the data, delete {record}."
                )
        for path in [source.path, *map(Path, source.files_of("labels"))]:
            inside = path.resolve().is_relative_to(folder.resolve())
            # Users may keep files of their own at the top, under other names than ours.
            if inside and (path.resolve().parent != folder.resolve() or path.name in REWRITTEN):
                raise InputError(
                    f"{path} lies where the workflow writes its results, which it may replace. "
                    f"Copy it out of {folder}, and name the copy."
                )

    def shards(self, name: str) -> list[str]:
        views, classes = self.about(name)["views"], list(self.counts(name)["known"])
        return shard_names(views, classes, self.settings.shard_by)

    def describing_shards(self, name: str) -> int:
        """More of them for more work, but each longer too, since a job takes seconds to start."""
        about = self.about(name)
        if self[name].is_table:
            seconds = about["characters"] * SECONDS_PER_CHARACTER
        else:
            has_model = self._pretrained(name) != "none"
            seconds = about["count"] * (SECONDS_PER_PICTURE if has_model else SECONDS_WITHOUT_MODEL)
        return min(math.ceil(math.sqrt(seconds + 1) / 1.5), about["count"])

    def described(self, name: str) -> dict[str, str]:
        """The `dataset` in which an item is a row or a whole picture, and its fitted `views`."""
        work, kind = f"results/{name}/work", self[name].kind
        if kind == "text" and (
            not self.about(name)["text_columns"] or self._pretrained(name) == "none"
        ):
            return {"dataset": f"{work}/table.npz", "views": f"{work}/plain_views.npz"}
        return {"dataset": f"{work}/described.npz", "views": f"{work}/{kind}_views.npz"}

    def _pretrained(self, name: str) -> str:
        return self.about(name)["pretrained"] or getattr(self.settings, f"{self[name].kind}_model")

    def items(self, name: str) -> str:
        """That data set with its labels."""
        return self.described(name)["dataset"].removesuffix("npz") + "labelled.npz"

    def rows(self, name: str, settings: Mapping[str, Any] | None = None) -> str:
        """The data set of the studies, in which an item is a row or a tile."""
        if self[name].is_table:
            return f"results/{name}/work/table.labelled.npz"
        chosen = settings or self.pick("palette", "colours")
        return f"results/{name}/work/{chosen['palette']}-{chosen['colours']}/tiles.labelled.npz"

    def tile_files(self, name: str) -> dict[str, str]:
        folder = self.rows(name).rpartition("/")[0]
        files = {"tiles": "tiles.npys", "listing": "tiles.json", "palettes": "palettes.npys"}
        return {key: f"{folder}/{file}" for key, file in files.items()}

    def record(self, name: str | None, *keys: str) -> dict[str, Any]:
        """The settings that a study's folder keeps: `keys`, and those that describe the data."""
        wanted = {"seed", *keys}
        if name is None:
            return self.settings.model_dump(include=wanted)
        source = self[name]
        if source.is_table:
            wanted |= set(TABLE_SETTINGS)
            return self.settings.model_dump(include=wanted - {"palette"})
        return self.settings.model_dump(include=wanted | {"colours"}) | {"tile": source.tile}


def load_settings(overrides: Mapping[str, Any]) -> Settings:
    """Sections merge one level deep, so a sweep of the user's replaces ours of the same name."""
    # Read here, not by `configfile:`, which Snakemake skips when the workflow is a module.
    try:
        with (HOME / "config" / "config.yaml").open("rb") as file:
            merged = yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.YAMLError as error:
        raise InputError(f"The settings are not valid YAML: {error}") from None
    for key, value in overrides.items():
        is_section = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = {**merged[key], **value} if is_section else value
    return Settings.from_user(_with_nulls(merged))


def _with_nulls(value: Any) -> Any:
    """On the command line, a null arrives as text."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(inner) for key, inner in value.items()}
    return None if value == "null" else value
