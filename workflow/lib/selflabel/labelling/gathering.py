"""Collects labels from the data itself, from label files and from check files."""

import shutil
from collections import Counter
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd

from selflabel.errors import InputError
from selflabel.io.folder import BUILT_IN, SAMPLE_LABELS
from selflabel.io.folder_labels import CURE, implied_labels
from selflabel.io.label_files import read_label_file
from selflabel.io.spelling import folded, near_misses, unify_labels
from selflabel.io.spreadsheets import read_csv
from selflabel.io.versions import checksum, load_record, save_json
from selflabel.labelling.checking import draw_for_checking
from selflabel.labelling.delivery import is_edited
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels, locate

CLASSES_SHOWN = NOTES_SHOWN = 12
SURE = 0.9
# As people type it, and as spreadsheets in several languages save it.
_YES = {"true", "1", "yes", "y", "x", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"}


class LabelSettings(TypedDict):
    labels: list[str]
    checked: list[str]
    folder_labels: bool | None
    id_column: str | None
    label_column: str
    encoding: str | None
    check_count: int
    seed: int


def gather_labels(
    items: Items, settings: LabelSettings, folder: Path, model_classes: list[str]
) -> Labels:
    """All but the page's answers. `folder` is that of the results."""
    labels = Labels(_own_labels(items, settings["folder_labels"], model_classes))
    by_folder = set(labels.given.values()) if len(labels.given) == len(items.pictures) else set()
    is_users_folder = items.listing and items.listing.data not in BUILT_IN
    if labels.given and is_users_folder and settings["folder_labels"] is None:
        labels.notes.append(
            f"{len(labels.given):,} labels come from the names of subfolders or files. "
            "If those names are not classes, set folder_labels=false."
        )
    reader = _FileReader(items, settings, folder, labels.notes)
    for file in settings["checked"]:
        if not (checks := reader.read(file, {})):
            raise InputError(f"{file}: the label column is empty. Fill it in, or leave it out.")
        labels.checked |= checks
    for file in settings["labels"]:
        typed = reader.read(file, labels.checked)
        unrelated = by_folder and not set(map(folded, by_folder)) & set(map(folded, typed.values()))
        if unrelated and settings["folder_labels"] is None:
            raise InputError(
                f"{file} has none of the classes that the names of the folders or files give to "
                f"every picture ({', '.join(sorted(by_folder)[:4])}). {CURE}"
            )
        labels.add(typed, file)
    if not model_classes:
        reader.remember_numbering()
    return labels


def save_labels(
    items: Items, from_files: Labels, annotations: str, tile: int | str, files: Any
) -> Labels:
    """Writes `files.labels` for the jobs, and `files.counts` for the targets' checks."""
    labels = from_files.with_annotations(items, annotations)
    tiles = items.listing.tile_counts(tile) if items.listing else {}
    tiles_by_class: Counter[str] = Counter()
    for item, label in labels.known.items():
        tiles_by_class[label] += tiles.get(item, 1)
    counts = {
        "items": len(items.ids),
        "known": labels.class_sizes(),
        "given_classes": sorted(set(labels.given.values())),
        "tiles_by_class": dict(sorted(tiles_by_class.items())),
        "tiles": sum(tiles.values()),
        "too_small": next((items.pictures[name] for name, n in tiles.items() if not n), None),
    }
    labels.save(files.labels)
    save_json(counts, files.counts)
    return labels


def verify_checks(
    items: Items, labels: Labels, from_files: Labels, settings: LabelSettings, folder: Path
) -> None:
    """Only items that were drawn at random, now or before the data grew, give a fair estimate."""
    if not (typed := from_files.checked.keys() - labels.given.keys()):
        return
    unlabelled = [item for item in items.ids if item not in labels.given]
    drawn = draw_for_checking(unlabelled, settings["check_count"], settings["seed"])
    earlier = load_record(folder / "history" / "drawn.json").get("items", [])
    drawn += locate(items, [item for item, _ in earlier], [content for _, content in earlier])
    if strays := sorted(typed - set(drawn)):
        raise InputError(
            f'checked: "{strays[0]}" is not among the {settings["check_count"]} items drawn at '
            "random, and only those give a fair estimate. Fill in to_check.csv and keep seed and "
            "check_count as they were, or name this file with labels= to learn from it."
        )


def describe(items: Items, labels: Labels, notes: list[str]) -> str:
    """What was read, so that a misread folder or table is seen at once."""
    sizes = labels.class_sizes()
    shown = [f"{name} ({size:,})" for name, size in list(sizes.items())[:CLASSES_SHOWN]]
    more = f" and {len(sizes) - len(shown):,} more" if len(sizes) > len(shown) else ""
    typos = [
        f'Are "{one}" and "{other}" one class? They count as two. If one is a typo, correct it.'
        for one, other in near_misses(list(sizes))[:3]
    ]
    kind, unlabelled = "rows" if items.table else "pictures", len(items.ids) - sum(sizes.values())
    lines = [
        f"{items.name}: {len(items.ids):,} {kind}, {unlabelled:,} of them unlabelled.",
        f"Classes: {', '.join(shown) or 'none'}{more}",
    ]
    notes = [*typos, *labels.notes, *notes]
    print(*notes, sep="\n")
    if len(notes) > NOTES_SHOWN:
        notes[NOTES_SHOWN:] = [f"logs/read_labels.log has {len(notes) - NOTES_SHOWN} more notes."]
    return "\n".join(lines + notes)


def _own_labels(items: Items, are_classes: bool | None, model_classes: list[str]) -> dict[str, str]:
    if items.table:
        return {i: label for i, label in zip(items.ids, items.table.labels, strict=True) if label}
    if items.listing and items.listing.data == "sample":
        return dict(SAMPLE_LABELS)
    if are_classes is not None or not model_classes:
        return implied_labels(items.ids, are_classes)
    known = set(map(folded, model_classes))
    return {i: name for i, name in implied_labels(items.ids, True).items() if folded(name) in known}


class _FileReader:
    def __init__(
        self, items: Items, settings: LabelSettings, folder: Path, notes: list[str]
    ) -> None:
        self.items, self.settings, self.folder, self.notes = items, settings, folder, notes
        self.numbering = folder / "history" / "row_numbers.json"
        # What each row number has stood for; "" if it has stood for several rows.
        self.earlier = load_record(self.numbering).get("rows", []) if items.numbered else []

    def read(self, file: str, checked: dict[str, str]) -> dict[str, str]:
        path, settings = Path(file).expanduser(), self.settings
        rows, notes = read_label_file(
            path,
            self.items.ids,
            settings["id_column"],
            settings["label_column"],
            settings["encoding"],
        )
        self.notes += notes
        if rows.empty:
            self.notes.append(f"{file}: the label column is empty.")
        is_result = "given" in rows and ("guess" in rows or "confidence" in rows)
        if is_result:
            rows = self._without_guesses(rows, path)
        contents = rows["row_checksum"].tolist() if "row_checksum" in rows else [""] * len(rows)
        ids = locate(self.items, rows["id"].tolist(), contents)
        for line, typed, item in zip(rows["line"], rows["id"], ids, strict=True):
            if not item:
                raise InputError(
                    f'{file}, line {line}: the row with the id "{typed}" has since been changed '
                    "or removed. Delete this line, or empty its row_checksum if the id is right."
                )
            if self.earlier and "row_checksum" not in rows and self._has_moved(int(item) - 1):
                raise InputError(
                    f"{file}, line {line}: the table has no id column, and row {item} has changed "
                    "since it was numbered, so its label could land on another row. Put the table "
                    f"back as it was or, if the file uses today's numbers, delete {self.numbering}."
                )
        labels = zip(ids, rows["label"], strict=True)
        # A result table repeats the checks, which must stay out of the training.
        return {i: label for i, label in labels if not (is_result and checked.get(i) == label)}

    def remember_numbering(self) -> None:
        if self.items.numbered:
            now = self.items.row_checksums
            kept = [old if old == new else "" for old, new in zip(self.earlier, now, strict=False)]
            save_json(
                {"rows": kept + (now[len(kept) :] or self.earlier[len(kept) :])}, self.numbering
            )

    def _has_moved(self, row: int) -> bool:
        return row < len(self.earlier) and self.earlier[row] != self.items.row_checksums[row]

    def _without_guesses(self, rows: pd.DataFrame, path: Path) -> pd.DataFrame:
        """The rows of a labels.csv that a person stands behind: given, confirmed or corrected."""
        given = rows["given"].map(folded).isin(_YES)
        guesses = rows["guess"] if "guess" in rows else self._earlier_guesses(rows, given, path)
        spelled = pd.Series(unify_labels([*rows["label"], *guesses])).to_numpy().reshape(2, -1)
        corrected = ~given & (spelled[0] != spelled[1])
        self.notes.append(
            f"{path} holds {given.sum():,} given label(s) and {corrected.sum():,} correction(s). "
            f"Its {(~given & ~corrected).sum():,} unchanged guesses are not learned from."
        )
        return rows[given | corrected]

    def _earlier_guesses(self, rows: pd.DataFrame, given: pd.Series, path: Path) -> pd.Series:
        """A table without the column `guess`, as in format 1, is compared with the last result."""
        last, kept = (
            self.folder / "labels.csv",
            self.folder / "history" / f"{checksum(path)[:16]}.csv",
        )
        reference = kept if kept.exists() else last
        if reference.exists() and (kept.exists() or not is_edited(last)):
            ours = read_csv(reference, ["id", "label"]).set_index("id").reindex(rows["id"])
            ours.index = rows.index
            theirs = pd.to_numeric(rows["confidence"].str.replace(",", "."), errors="coerce")
            # Where two different models were unsure, a difference need not be a correction.
            is_plain = (theirs == ours["confidence"]) | (theirs >= SURE) & (
                ours["confidence"] >= SURE
            )
            if (given | is_plain | (ours["label"] == rows["label"])).all():
                kept.parent.mkdir(exist_ok=True)
                if not kept.exists():
                    shutil.copyfile(last, kept)
                return ours["label"].fillna("")
        raise InputError(
            f'{path} holds guesses of the model but no column "guess", so your corrections cannot '
            'be told from them. Set "given" to TRUE in the rows that you corrected, and delete the '
            "rows in which it is FALSE."
        )
