"""Collects labels from the data itself, from label files and from check files."""

from collections import Counter
from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.io.folder import BUILT_IN, SAMPLE_LABELS
from selflabel.io.folder_labels import CURE, implied_labels
from selflabel.io.spelling import folded, near_misses
from selflabel.io.versions import load_record, save_json
from selflabel.labelling.checking import draw_for_checking
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels, locate
from selflabel.labelling.typed_labels import LabelFileReader, LabelSettings

CLASSES_SHOWN = NOTES_SHOWN = 12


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
    reader = LabelFileReader(items, settings, folder, labels.notes)
    for file in settings["checked"]:
        if not (checks := reader.read(file, {})):
            raise InputError(f"{file}: the label column is empty. Fill it in, or leave it out.")
        labels.add(checks, file, are_checks=True)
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
            "check_count as they were; if items were added, a higher check_count may help."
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
