"""What the page asks for and what it saves. Items are known by their row numbers."""

import threading
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import numpy as np
from filelock import FileLock
from pydantic import NonNegativeInt

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.io.annotations import Answer, append_annotations, read_annotations
from selflabel.io.spelling import PLACEHOLDERS, folded, near_misses, unify_labels
from selflabel.labelling.checking import draw_for_checking, estimate_accuracy
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.learners.suggest import ActiveLearner

Json = dict[str, Any]
Kind = Literal["label", "check", "skip"]
Rows = list[NonNegativeInt]


class Session:
    """The file is the only record of the answers, so tabs and servers cannot disagree on them."""

    def __init__(
        self, items: Items, dataset: Dataset, labels: Labels, path: Path, settings: Mapping
    ) -> None:
        self.items, self.path, self.settings, self._from_files = items, path, settings, labels
        self._row = {item: row for row, item in enumerate(items.ids)}
        self._learner = ActiveLearner(dataset.X, list(dataset.views.values()), settings["seed"])
        self._learned: dict[str, str] = {}
        self._steps: dict[str, list[tuple[Answer, Answer]]] = {}  # (before, after), for undoing
        self._reaffirmed: set[str] = set()
        self._latest: tuple[object, Labels] = (), labels  # and the size and date of their file
        # Two locks, so that saving never waits for learning.
        self._learning = threading.Lock()
        self._saving = FileLock(path.with_name(f".{path.name}.lock"), timeout=10)

    def labels(self) -> Labels:
        """The file is read again only if its size or date has changed."""
        file = self.path.stat() if self.path.exists() else None
        stamp = (file.st_size, file.st_mtime_ns) if file else None
        last_stamp, labels = self._latest
        if stamp != last_stamp:
            labels = self._from_files.with_annotations(self.items, self.path)
            self._latest = stamp, labels
        return labels

    def state(self) -> Json:
        labels = self.labels()
        given, checked = Counter(labels.given.values()), Counter(labels.checked.values())
        return {
            "name": self.items.name,
            "file": f"{self.path.parent.name}/{self.path.name}",
            "total": len(self.items.ids),
            "classes": [[name, given[name], checked[name]] for name in sorted(given | checked)],
            "skipped": len(labels.skipped),
            "find": self.settings["find"],
            "check_count": self.settings["check_count"],
        }

    def vet(self, typed: str, classes: list[str]) -> Json:
        """The class that a typed name means, and those that it may be a typo for."""
        name = unify_labels([*classes, typed])[-1]
        if name in classes:
            return {"name": name, "similar": []}
        if not folded(name) or name in PLACEHOLDERS:
            raise InputError(f"In tables, “{name}” means “no label”. Please choose another name.")
        pairs = [pair for pair in near_misses([*classes, name]) if name in pair]
        return {"name": name, "similar": [each for pair in pairs for each in pair if each != name]}

    def save(self, key: str, kind: Kind, label: str, rows: Rows, old: str = "") -> Json:
        """Answer for `rows`, or for all of the class `old`. Sending a `key` twice does no harm."""
        with self._saving:
            if key in self._steps:
                return self.state()
            labels = self.labels()
            known = labels.known
            if old:
                rows = [self._row[item] for item, name in known.items() if name == old]
            if kind == "skip":  # which must not wipe out a label from another tab
                rows = [row for row in rows if self.items.ids[row] not in known]
            standing = {(each.id, each.row_checksum): each for each in read_annotations(self.path)}
            checksums, step = self.items.checksums_of(rows), []
            for row, checksum in zip(rows, checksums, strict=True):
                item = self.items.ids[row]
                # Learning from a corrected check would take the model's mistakes out of the check.
                own_kind = "check" if label and item in labels.checked else kind
                before = standing.get((item, checksum), Answer(item, "", "undo", checksum))
                step.append((before, Answer(item, label, own_kind, checksum)))
            append_annotations(self.path, [after for _, after in step])
            self._steps[key] = step
            self._reaffirmed |= {after.id for _, after in step if known.get(after.id) == label}
        return self.state()

    def undo(self, key: str) -> Json:
        """Take back what was saved under `key`, but for items that were answered again since."""
        with self._saving:
            standing, step = set(read_annotations(self.path)), self._steps.get(key, [])
            append_annotations(self.path, [before for before, after in step if after in standing])
            self._reaffirmed -= {after.id for _, after in step}
            self._steps[key] = []
        return self.state()

    def finish(self) -> None:
        if len(set(self.labels().given.values())) < 2:
            raise InputError("The model needs labelled items of at least two classes.")

    def offer(self, view: str, name: str, count: NonNegativeInt, exclude: Rows) -> Json:
        """The next items of one view, without those in `exclude`. `name` is a class, or ""."""
        labels, ids, shown = self.labels(), self.items.ids, set(exclude)
        known = labels.known
        closed = shown | {self._row[item] for item in (*known, *labels.skipped)}
        if view == "check":  # The model is not consulted, so nothing of it can reach the page.
            pool = (item for row, item in enumerate(ids) if row not in closed)
            drawn = draw_for_checking(pool, count, self.settings["seed"])
            return {"items": [self._content(self._row[item], labels) for item in drawn]}
        if view in ("given", "checked", "skipped"):
            age = {answer.id: n for n, answer in enumerate(read_annotations(self.path))}
            answered = sorted(getattr(labels, view), key=lambda item: -age.get(item, -1))
            rows = [self._row[item] for item in answered if not name or known.get(item) == name]
            rows = [row for row in rows if row not in shown][:count]
            return {"items": [self._content(row, labels) for row in rows]}
        with self._learning:
            classes = self._learn(labels)
            code = classes.index(name) if name in classes else None
            rows = self._ranked(view, code, count, closed, shown)
            probabilities = self._learner.probabilities
        items = [self._content(row, labels) for row in rows]
        if probabilities is None:
            return {"items": items, "guessed": []}
        for item, own in zip(items, probabilities[rows], strict=True):
            item["guesses"] = [[classes[code], float(own[code])] for code in np.argsort(-own)[:2]]
        guesses = np.delete(probabilities.argmax(axis=1), [self._row[item] for item in known])
        return {"items": items, "guessed": list(Counter(classes[c] for c in guesses).items())}

    def _ranked(
        self, view: str, code: int | None, count: int, closed: set[int], shown: set[int]
    ) -> list[int]:
        learner, probabilities = self._learner, self._learner.probabilities
        if view == "doubted":
            settled = shown | {self._row[item] for item in self._reaffirmed}
            doubted = learner.doubted(count + len(settled)).tolist()
            return [row for row in doubted if row not in settled][:count]
        if view == "unfamiliar":
            return learner.unfamiliar(count, list(closed)).tolist()
        if view in ("sure", "unsure"):
            if probabilities is None or code is None:
                return []
            rows = np.setdiff1d(np.flatnonzero(probabilities.argmax(axis=1) == code), list(closed))
            rows = rows[np.argsort(-probabilities[rows, code], kind="stable")]
            return (rows if view == "sure" else rows[::-1])[:count].tolist()
        if view == "find" and code is not None:
            return learner.find(code, count, list(closed)).tolist()
        return learner.suggest(count, list(closed)).tolist()

    def estimate(self) -> Json | None:
        labels, settings = self.labels(), self.settings
        with self._learning:
            classes, probabilities = self._learn(labels), self._learner.probabilities
        if probabilities is None:
            return None
        pairs = zip(self.items.ids, probabilities.argmax(axis=1), strict=True)
        guesses = {item: classes[code] for item, code in pairs if item not in labels.given}
        draw = labels.skipped, settings["seed"]
        found = estimate_accuracy(guesses, labels.checked, settings["significance"], classes, *draw)
        return {**asdict(found), "sentences": found.sentences()} if found else None

    def _learn(self, labels: Labels) -> list[str]:
        classes = sorted(set(labels.given.values()))
        if labels.given != self._learned:
            code = {name: number for number, name in enumerate(classes)}
            codes = [code.get(labels.given.get(item, ""), -1) for item in self.items.ids]
            self._learner.fit(np.array(codes))
            self._learned = labels.given
        return classes

    def _content(self, row: int, labels: Labels) -> Json:
        item, table, texts = self.items.ids[row], self.items.table, self.items.text_columns
        label = labels.given.get(item) or labels.checked.get(item)
        content = {"row": row, "id": item, "label": label}
        if table is None:
            return content
        cells = [
            (column, f"{cell:.15g}" if isinstance(cell, float) else str(cell))
            for column, cell in table.cells.iloc[row].fillna("").items()
        ]
        return content | {
            "texts": [cell for cell in cells if cell[0] in texts],
            "cells": [cell for cell in cells if cell[0] not in texts],
        }
