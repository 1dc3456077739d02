"""The files that each target asks for, and what it needs of the data before long jobs start."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.io.spelling import folded
from selflabel.io.versions import checksum, is_edited
from selflabel.planning import terminal
from selflabel.planning.plan import Plan, without_traceback
from selflabel.planning.source import Source
from selflabel.studies.conditions import MOST_CLASSES, bag_needs

MOST_TILES = 500_000
MOST_LABEL_CLASSES = 2000

InputFunction = Callable[[Any], list[str]]
Check = Callable[[Plan, Source], object]


def features(plan: Plan) -> list[InputFunction]:
    return _target(plan, lambda source: ["features.csv"], _check_tiles)


def cotraining(plan: Plan) -> list[InputFunction]:
    return _target(plan, _study_files, _check_study)


def thesis(plan: Plan) -> list[InputFunction]:
    def files(source: Source) -> list[str]:
        if source.data != "vistex":
            raise InputError(
                'The target "thesis" takes no data= or name=. Name your own copy of VisTex with '
                'vistex_source=, or run the target "cotraining".'
            )
        return _study_files(source)

    return _target(plan, files, _check_study, plan.sources.get("vistex"))


def selftraining(plan: Plan) -> list[InputFunction]:
    return [lambda wildcards: _shown(Path("results/selftraining"), ["summary.txt"])]


def both_studies(plan: Plan, is_dry_run: bool) -> list[InputFunction]:
    def second_study(wildcards: Any) -> list[str]:
        if not is_dry_run:  # A refusal of the data must not wait for this study's long jobs.
            plan.counts(plan.source.name)
        return selftraining(plan)[0](wildcards)

    return [*cotraining(plan), second_study]


def sweeps(plan: Plan) -> list[InputFunction]:
    def files(source: Source) -> list[str]:
        if not [plan.studies.variants(name) for name in plan.studies.sweeps]:
            raise InputError("setting sweeps: it is empty. docs/sweeps.md says how to add one.")
        return ["sweeps/summary.txt", "sweeps/report.html"]

    return _target(plan, files, _check_study)


def compare(plan: Plan) -> list[InputFunction]:
    files = ["compare/summary.txt", "compare/report.html"]
    return _target(plan, lambda source: files, usable_label_counts)


def suggest(plan: Plan) -> list[InputFunction]:
    return _target(plan, lambda source: ["work/to_label.txt"], _check_something_is_left)


def annotate(plan: Plan) -> list[InputFunction]:
    def after_the_page(wildcards: Any) -> list[str]:
        plan.checkpoints.serve_page.get(name=plan.source.name)
        return [file for files in label(plan) for file in files(wildcards)]

    return [*_target(plan, lambda source: [], _check_own_data), after_the_page]


def label(plan: Plan) -> list[InputFunction]:
    return _target(plan, _label_files, _check_labelling)


def predict(plan: Plan) -> list[InputFunction]:
    def files(source: Source) -> list[str]:
        if not (plan.settings.model and plan.settings.data):
            raise InputError(
                'The target "predict" needs the new items and a model that "label" wrote: '
                "--config data=NEW_ITEMS model=results/NAME/model.npz"
            )
        return ["work/answers.txt", "probabilities.csv"]

    return _target(plan, files, None)


def sort(plan: Plan) -> list[InputFunction]:
    def files(wildcards: Any) -> list[str]:
        with without_traceback():
            _check_sorting(plan, plan.source)
        return _shown(plan.source.folder, ["work/sorted.txt"])

    return [*(predict if plan.settings.model else label)(plan), files]


def _target(
    plan: Plan,
    files_of: Callable[[Source], list[str]],
    check: Check | None,
    source: Source | None = None,
) -> list[InputFunction]:
    """Two input functions, so that a dry run lists the jobs even while the check must wait."""
    source = source or plan.source

    def files(wildcards: Any) -> list[str]:
        with without_traceback():
            if check and plan.settings.model:
                raise InputError(
                    'model= is for the targets "predict" and "sort". Leave it out here.'
                )
            return _shown(source.folder, ["work/read.txt", *files_of(source)])

    def checked(wildcards: Any) -> list[str]:
        if check:
            with without_traceback():
                check(plan, source)
        return []

    return [files, checked]


def _shown(folder: Path, files: list[str]) -> list[str]:
    for file in files:
        if file.endswith(".txt"):
            terminal.show(folder / file)
    return [str(folder / file) for file in files]


def _study_files(source: Source) -> list[str]:
    return ["features.csv"] * (not source.is_table) + [
        "cotraining/summary.txt",
        "cotraining/report.html",
    ]


def _label_files(source: Source) -> list[str]:
    return ["model.npz", "probabilities.csv", "label/summary.txt", "label/report.html"]


def _check_tiles(plan: Plan, source: Source) -> None:
    counts = plan.counts(source.name)
    if counts["too_small"]:
        raise InputError(
            f"{counts['too_small']} has too few pixels for tile={source.tile}. "
            "Set a smaller tile, or tile=whole, or remove the picture."
        )
    if counts["tiles"] > MOST_TILES:
        raise InputError(
            f"tile={source.tile} gives {counts['tiles']:,} tiles, and the limit is {MOST_TILES:,}. "
            "Set a larger tile, or use fewer pictures."
        )


def _check_study(plan: Plan, source: Source) -> None:
    _check_tiles(plan, source)
    sizes, study = plan.counts(source.name)["tiles_by_class"], plan.settings.cotraining
    bag_needs(sizes, study.first_labels)
    if (total := sum(sizes.values())) < (needed := 2 * (study.first_labels + study.buffer_size)):
        raise InputError(
            f"data: {total} labelled tiles or rows are too few for the draws, which need "
            f"{needed}. Add data, or lower cotraining.first_labels or, for pictures, tile."
        )


def _check_own_data(plan: Plan, source: Source) -> None:
    if source.data == "sample":
        raise InputError(
            "Name your pictures or table with --config data=NAME. To try selflabel without data "
            "of your own, use data=sample_tiles."
        )


def _check_something_is_left(plan: Plan, source: Source) -> None:
    _check_own_data(plan, source)
    counts, find = plan.counts(source.name), plan.settings.find
    if sum(counts["known"].values()) == counts["items"]:
        cure = "If the names of its subfolders or files are not classes, set folder_labels=false."
        raise InputError(
            "data: every item already has a label, so there is none to suggest. "
            + ("Empty the labels that you want to give anew." if source.is_table else cure)
        )
    if find and folded(find) not in map(folded, counts["given_classes"]):
        raise InputError(
            f'setting find: apart from checks, no item has the label "{find}" yet. Label at least '
            "one such item, and name that file with labels=FILE."
        )


def _check_labelling(plan: Plan, source: Source) -> None:
    _check_own_data(plan, source)
    classes = plan.counts(source.name)["given_classes"]
    files = ", ".join(plan.settings.labels)
    if not classes:
        problem = f"{files}: the label column is empty" if files else "No item has a label"
        raise InputError(
            f'{problem}. Run the target "annotate" to label items in the browser. Or run '
            f'"suggest", fill in {source.folder}/to_label.csv, and name it with labels=FILE.'
        )
    if len(classes) == 1:
        raise InputError(
            f'{files or source.data}: only one class, "{classes[0]}", '
            "has labels. Label at least one item of another class; suggest with the same labels= "
            "offers likely ones."
        )
    _check_class_count(len(classes), MOST_LABEL_CLASSES)


def _check_sorting(plan: Plan, source: Source) -> None:
    if source.is_table:
        raise InputError(f'The target "sort" copies pictures, and {source.data} is a table.')
    named = {checksum(file) for file in source.files_of("labels")}
    for result in (plan.root / source.folder / name for name in ("labels.csv", "labels.xlsx")):
        if is_edited(result) and checksum(result) not in named:
            raise InputError(
                f"{result} has been edited. To sort by your corrections, copy it and add the copy "
                "to labels=. To sort without them, move it elsewhere."
            )


def usable_label_counts(plan: Plan, source: Source) -> list[int]:
    """The numbers of labels that `compare` can afford on this data."""
    sizes, asked = plan.counts(source.name)["known"], plan.settings.compare
    most = min(sum(sizes.values()), asked.most_rows) // 2
    counts = sorted({count for count in asked.label_counts if len(sizes) <= count <= most})
    with without_traceback():
        _check_class_count(len(sizes), MOST_CLASSES)
        if len(sizes) < 2:
            raise InputError(
                f"data: compare needs labels of at least two classes, and found {len(sizes)}. "
                "Put each class in a subfolder, name it in the label column, or give labels=FILE."
            )
        if single := [name for name, size in sizes.items() if size < 2]:
            raise InputError(f'data: class "{single[0]}" has one item. compare needs two of each.')
        if not counts:
            raise InputError(
                f"setting compare.label_counts: none of {asked.label_counts} lies between the "
                f"number of classes, {len(sizes)}, and half of the labels, {most}. Change it."
            )
    return counts


def _check_class_count(classes: int, most: int) -> None:
    if classes > most:
        raise InputError(
            f"data: {classes:,} classes, and the limit is {most:,}. "
            "Check that label_column names a column of classes, not of measurements."
        )
