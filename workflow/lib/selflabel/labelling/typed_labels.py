"""Takes from a label file what a person stands behind, and finds the items that it is about."""

import shutil
from pathlib import Path
from typing import TypedDict

import pandas as pd

from selflabel.errors import InputError
from selflabel.io.label_files import read_label_file
from selflabel.io.spelling import folded, unify_labels
from selflabel.io.spreadsheets import read_csv
from selflabel.io.versions import checksum, is_edited, load_record, save_json
from selflabel.labelling.items import Items
from selflabel.labelling.labels import ROWS_CHANGED, locate

SURE = 0.9
RENAMED_FROM = 5  # so many equal corrections, which leave a class empty, look like a new name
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


class LabelFileReader:
    def __init__(
        self, items: Items, settings: LabelSettings, folder: Path, notes: list[str]
    ) -> None:
        self.items, self.settings, self.folder, self.notes = items, settings, folder, notes
        self.numbering = folder / "history" / "row_numbers.json"
        self.id_column = None if items.numbered else folded(settings["id_column"] or "id")
        last_run = load_record(self.numbering) or {"id_column": self.id_column, "rows": []}
        self.has_other_ids = last_run["id_column"] != self.id_column
        # What each row number has stood for; "" if it has stood for several rows.
        self.earlier = last_run["rows"] if items.numbered else []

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
        are_bare_numbers = "row_checksum" not in rows and rows["id"].str.isdecimal().any()
        if self.has_other_ids and are_bare_numbers:
            raise InputError(
                f"{file}: the last run took the ids from another column, so these numbers could "
                "land on other rows. Set id_column as it was or, if the file uses today's ids, "
                f"delete {self.numbering}."
            )
        is_result = "guess" in rows or ("given" in rows and "confidence" in rows)
        if is_result:
            rows = self._without_guesses(rows, path)
        contents = rows["row_checksum"].tolist() if "row_checksum" in rows else [""] * len(rows)
        ids = locate(self.items, rows["id"].tolist(), contents)
        for line, typed, item in zip(rows["line"], rows["id"], ids, strict=True):
            if not item:
                raise InputError(
                    f'{file}, line {line}: the row with the id "{typed}" has since been changed '
                    f"or removed. If it is gone, delete this line. {ROWS_CHANGED}"
                )
            if self.earlier and are_bare_numbers and self._has_moved(int(item) - 1):
                raise InputError(
                    f"{file}, line {line}: the table has no id column, and row {item} has changed "
                    "since it was numbered, so its label could land on another row. Put the table "
                    f"back as it was when you wrote the file, and then delete {self.numbering}."
                )
        labels = zip(ids, rows["label"], strict=True)
        # A result table repeats the checks, which must stay out of the training.
        return {i: label for i, label in labels if not (is_result and checked.get(i) == label)}

    def remember_numbering(self) -> None:
        if self.items.table:
            now = self.items.row_checksums if self.items.numbered else []
            kept = [old if old == new else "" for old, new in zip(self.earlier, now, strict=False)]
            rows = kept + (now[len(kept) :] or self.earlier[len(kept) :])
            save_json({"id_column": self.id_column, "rows": rows}, self.numbering)

    def _has_moved(self, row: int) -> bool:
        return row < len(self.earlier) and self.earlier[row] != self.items.row_checksums[row]

    def _without_guesses(self, rows: pd.DataFrame, path: Path) -> pd.DataFrame:
        """The rows of a labels.csv that a person stands behind: given, confirmed or corrected."""
        given = rows["given"].map(folded).isin(_YES) if "given" in rows else rows["guess"] == ""
        guesses = rows["guess"] if "guess" in rows else self._earlier_guesses(rows, given, path)
        spelled = pd.Series(unify_labels([*rows["label"], *guesses])).to_numpy().reshape(2, -1)
        corrected = ~given & (spelled[0] != spelled[1])
        for old, moved in rows[corrected].groupby(spelled[1][corrected])["label"]:
            if len(moved) >= RENAMED_FROM and moved.nunique() == 1 and old not in spelled[0]:
                raise InputError(
                    f'{path}: every "{old}" has become "{moved.iloc[0]}". If you renamed the '
                    'class, do the same in the column "guess". If you looked at each of these '
                    'items, set their "given" to TRUE.'
                )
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
