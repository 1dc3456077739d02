"""The labels that people gave. Every target gets them from here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from selflabel.errors import InputError
from selflabel.io.annotations import read_annotations
from selflabel.io.spelling import class_key, merge_notes, unify_labels
from selflabel.io.versions import load_json, save_json
from selflabel.labelling.items import Items

ROWS_CHANGED = (
    "Without ids a row is known by its cells, so keep the columns, id_column and group_column as "
    "they were. If the rows are still in the same order, you can empty the column row_checksum."
)


@dataclass
class Labels:
    given: dict[str, str] = field(default_factory=dict)  # learned from
    checked: dict[str, str] = field(default_factory=dict)  # of random items, to judge the model by
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, path: str | Path) -> "Labels":
        return cls(**load_json(path))

    def save(self, path: str | Path) -> None:
        save_json(vars(self), path)

    @property
    def known(self) -> dict[str, str]:
        return self.checked | self.given

    def add(self, labels: dict[str, str], source: str, are_checks: bool = False) -> None:
        """A later source may correct an earlier one, and says so."""
        known = self.known
        changes = [
            f'"{item}" from "{known[item]}" to "{label}"'
            for item, label in labels.items()
            if item in known and class_key(known[item]) != class_key(label)
        ]
        if changes:
            self.notes.append(f"{source} corrects {len(changes):,} label(s), such as {changes[0]}.")
        if are_checks:
            self.checked |= labels
            self.given = {item: label for item, label in self.given.items() if item not in labels}
        else:
            self.given |= labels

    def with_annotations(self, items: Items, path: str | Path) -> "Labels":
        """With the answers from the page laid over these labels, and each class spelled one way."""
        new = Labels(dict(self.given), dict(self.checked), [], list(self.notes))
        answers = read_annotations(path)[::-1]  # the newest first, for rows that have moved
        ids = locate(items, [each.id for each in answers], [each.row_checksum for each in answers])
        found = {
            item: answer for item, answer in zip(ids[::-1], answers[::-1], strict=True) if item
        }
        if not found and any(each.row_checksum for each in answers):
            raise InputError(f"{path}: none of the answers fits a row of the table. {ROWS_CHANGED}")
        placed = {each.row_checksum or each.id for each in found.values()}
        if lost := [a for a in answers if a.label and (a.row_checksum or a.id) not in placed]:
            new.notes.append(
                f"{path} keeps {len(lost):,} label(s) that are not used, since their items have "
                f'been removed or changed, such as "{lost[0].id}".'
            )
        for kind in ("label", "check"):
            labels = {item: a.label for item, a in found.items() if a.kind == kind and a.label}
            new.add(labels, str(path), are_checks=kind == "check")
        for item, answer in found.items():
            if answer.kind == "skip":
                new.skipped.append(item)
            elif not answer.label:
                new.given.pop(item, None)
                new.checked.pop(item, None)
        spellings = [*new.given.values(), *new.checked.values()]
        new.notes += merge_notes(spellings)
        unified = dict(zip(spellings, unify_labels(spellings), strict=True))
        new.given = {item: unified[label] for item, label in new.given.items()}
        new.checked = {item: unified[label] for item, label in new.checked.items()}
        return new

    def class_sizes(self) -> dict[str, int]:
        return dict(sorted(Counter(self.known.values()).items()))


def locate(items: Items, ids: Sequence[str], row_checksums: Sequence[str]) -> list[str]:
    """Today's id of each item, or "" if it is gone. A numbered row is known by its content."""
    present = set(items.ids)
    if not items.table or not any(row_checksums):
        return [item if item in present else "" for item in ids]
    wanted, rows = set(row_checksums), defaultdict(list)
    for item, content in zip(items.ids, items.row_checksums, strict=True):
        if content in wanted:
            rows[content].append(item)
    pairs = list(zip(ids, row_checksums, strict=True))
    unmoved = {item for item, content in pairs if item in rows[content]}
    # Each of several equal rows takes one label.
    free = {content: (i for i in equal if i not in unmoved) for content, equal in rows.items()}
    return [
        item
        if item in rows[content] or (not content and item in present)
        else next(free[content], "")
        for item, content in pairs
    ]
