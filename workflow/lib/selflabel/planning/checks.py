"""What each target needs of the data, checked before any job starts."""

import sys
from collections import Counter

from selflabel.errors import InputError
from selflabel.io.spelling import same_class
from selflabel.planning.source import VISTEX_SIDE, Source
from selflabel.studies.conditions import MOST_CLASSES, bag_needs

MOST_TILES = 500_000
MOST_LABEL_CLASSES = 1000


def announce(source: Source) -> None:
    """Say what was found, so that a misread folder or table is seen at once."""
    counts = Counter(source.labels.values())
    shown = [f"{name} ({counts[name]:,})" for name in source.classes[:MOST_CLASSES]]
    items = f"{len(source.ids):,} {'rows' if source.is_table else 'pictures'}"
    unlabelled = len(source.ids) - len(source.labels)
    lines = [
        f"{source.name}: {items}, {unlabelled:,} of them unlabelled.",
        f"Classes: {', '.join(shown) or 'none'}{' …' * (len(shown) < len(counts))}",
        *(source.table.notes if source.is_table else ()),
    ]
    if not source.is_table and (source.settings.views or source.settings.group_column):
        lines.append("views and group_column are for tables, and have no effect on pictures.")
    if source.settings.labels and source.own_labels and not source.is_table:
        lines.append("The labels file replaces the classes that folder or file names imply.")
    if source.settings.labels and source.is_table and (overruled := _overruled(source)):
        lines.append(
            f"Rows where the labels file overrules the label column: {len(overruled):,}, "
            f'such as "{overruled[0]}".'
        )
    print(*lines, sep="\n", file=sys.stderr)


def _overruled(source: Source) -> list[str]:
    own = source.own_labels.items()
    return [item for item, label in own if not same_class(label, source.labels[item])]


def tiles_per_picture(source: Source) -> dict[str, int]:
    counts, tile = {}, source.tile
    pending = source.is_pending
    for name, file in source.pictures.items():
        height, width = (VISTEX_SIDE, VISTEX_SIDE) if pending else source.size_of(name)
        if isinstance(tile, str):
            counts[name] = int(height * width > 1)
        else:
            counts[name] = (height // tile) * (width // tile)
        if not counts[name]:
            raise InputError(
                f"{file} has {width} × {height} pixels, too few for tile={tile}. "
                "Set a smaller tile, or tile=whole, or remove the picture."
            )
    if (total := sum(counts.values())) > MOST_TILES:
        raise InputError(
            f"tile={tile} gives {total:,} tiles, and the limit is {MOST_TILES:,}. "
            "Set a larger tile, or use fewer pictures."
        )
    return counts


def check_study(source: Source) -> None:
    per_item = dict.fromkeys(source.ids, 1) if source.is_table else tiles_per_picture(source)
    sizes: Counter[str] = Counter()
    for item, label in source.labels.items():
        sizes[label] += per_item[item]
    study = source.settings.cotraining
    bag_needs(sizes, study.first_labels)
    if sizes.total() < (needed := 2 * (study.first_labels + study.buffer_size)):
        raise InputError(
            f"data: {sizes.total()} labelled tiles or rows are too few for the draws, which need "
            f"{needed}. Add data, or lower cotraining.first_labels or, for pictures, tile."
        )


def check_labelling(source: Source) -> None:
    sheet = source.folder / "to_label.csv"
    cure = f'Run the target "suggest", fill in a copy of {sheet}, and name it with labels=FILE.'
    files = ", ".join(source.settings.labels)
    if not source.labels:
        problem = f"{files}: the label column is empty." if files else "No item has a label."
        raise InputError(f"{problem} {cure}")
    if not files and not source.is_table and len(source.labels) == len(source.ids):
        raise InputError(
            f"Every picture already has a class by its folder or file name, so these names "
            f"({', '.join(source.classes[:3])}) are probably no classes. {cure}"
        )
    if len(source.classes) == 1:
        raise InputError(
            f'{files or source.data}: only one class, "{source.classes[0]}", has labels. Label at '
            "least one item of another class; suggest with the same labels= offers likely ones."
        )
    _check_class_count(source, MOST_LABEL_CLASSES)


def check_checked(source: Source) -> None:
    settings = source.settings
    if not settings.checked:
        return
    from selflabel.labelling.checking import verified_draw  # other runs start faster without

    checked = source.read_typed(settings.checked)
    if not checked:
        files = ", ".join(settings.checked)
        raise InputError(f"{files}: the label column is empty. Fill it in, or leave out checked=.")
    unlabelled = [item for item in source.ids if item not in source.labels]
    verified_draw(unlabelled, checked, settings.check_count, settings.seed)


def usable_label_counts(source: Source) -> list[int]:
    """The numbers of labels that `compare` can afford on this data."""
    _check_class_count(source, MOST_CLASSES)
    sizes = Counter(source.labels.values())
    if len(sizes) < 2:
        raise InputError(
            f"data: compare needs labelled items of at least two classes, and found {len(sizes)}. "
            "Put each class in a subfolder, name it in the label column, or give labels=FILE."
        )
    if single := [name for name, size in sizes.items() if size < 2]:
        raise InputError(f'data: class "{single[0]}" has one item. compare needs two of each.')
    asked = source.settings.compare
    most = min(sizes.total(), asked.most_rows) // 2
    counts = sorted({count for count in asked.label_counts if len(sizes) <= count <= most})
    if not counts:
        raise InputError(
            f"setting compare.label_counts: none of {asked.label_counts} lies between the number "
            f"of classes, {len(sizes)}, and half of the labelled items, {most}. Change it."
        )
    return counts


def _check_class_count(source: Source, most: int) -> None:
    if len(source.classes) > most:
        raise InputError(
            f"data: {len(source.classes):,} classes, and the limit is {most:,}. "
            "Check that label_column names a column of classes, not of measurements."
        )
