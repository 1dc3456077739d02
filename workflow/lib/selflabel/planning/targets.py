"""The files that each target asks for. Each first checks that the data can give them."""

import atexit
import json
import sys
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.labelling.edits import copy_if_edited
from selflabel.planning import checks, terminal
from selflabel.planning.ownership import check_ownership
from selflabel.planning.plan import Plan, without_traceback
from selflabel.planning.source import VISTEX_FOLDER, Source

VISTEX_TERMS = VISTEX_FOLDER / "TERMS.txt"
SAMPLE_NOTICE = (
    "\nThe pictures were the sample: four photographs from scikit-image, not the thesis's VisTex.\n"
    'For the thesis\'s own study, which downloads VisTex, run the target "thesis":\n'
    "    ./run snakemake --cores 8 thesis"
)


def target(files_for: Callable[[Plan], list[Path]]) -> Callable[[Plan], Callable[[Any], list[str]]]:
    """Turns a function of the plan into an input function, run only if the target is asked for."""

    @wraps(files_for)
    def for_plan(plan: Plan) -> Callable[[Any], list[str]]:
        @cache
        def files() -> list[str]:
            with without_traceback():
                paths = files_for(plan)
            for page in paths:
                if page.name == "report.html":
                    terminal.show(page.with_name("summary.txt"))
            return [str(path) for path in paths]

        return lambda wildcards: files()

    return for_plan


@target
def features(plan: Plan) -> list[Path]:
    source = _opened(plan, plan.source.name)
    if not source.is_table:
        checks.tiles_per_picture(source)
    return [source.folder / "features.csv"]


@target
def cotraining(plan: Plan) -> list[Path]:
    return _study(_opened(plan, plan.source.name))


@target
def selftraining(plan: Plan) -> list[Path]:
    return [Path("results/selftraining/report.html")]


@target
def thesis(plan: Plan) -> list[Path]:
    names = [name for name in plan.names if plan[name].data == "vistex"]
    if not names:
        raise InputError(
            'The target "thesis" takes no data= or name=. Name your own copy of VisTex with '
            'vistex_source=, or run the target "cotraining".'
        )
    return _study(_opened(plan, names[0]))


@target
def sweeps(plan: Plan) -> list[Path]:
    if not plan.studies.sweeps:
        raise InputError("setting sweeps: it is empty. docs/sweeps.md says how to add one.")
    for name in plan.studies.sweeps:
        plan.studies.variants(name)
    source = _opened(plan, plan.source.name)
    checks.check_study(source)
    return [source.folder / "sweeps" / "report.html"]


@target
def suggest(plan: Plan) -> list[Path]:
    source = _opened(plan, plan.source.name)
    return [_marker(source, "to_label")]


@target
def label(plan: Plan) -> list[Path]:
    source = _opened(plan, plan.source.name)
    checks.check_labelling(source)
    checks.check_checked(source)
    tables = [source.folder / "labels.csv", source.folder / "labels.xlsx"]
    for table in tables:  # Here, because Snakemake deletes a job's outputs before it starts.
        if copy := copy_if_edited(table):
            print(f"{table} was edited and may be replaced. {copy} keeps it.", file=sys.stderr)
    return [_marker(source, "to_check"), *tables, source.folder / "label" / "report.html"]


@target
def compare(plan: Plan) -> list[Path]:
    source = _opened(plan, plan.source.name)
    checks.usable_label_counts(source)
    return [source.folder / "compare" / "report.html"]


@cache
def _opened(plan: Plan, name: str) -> Source:
    source = plan[name]
    check_ownership(source)
    checks.announce(source)
    plan.inputs(name)  # reads every file, so that an unreadable one is named here
    if source.data == "sample":
        atexit.register(print, SAMPLE_NOTICE, file=sys.stderr)
    if source.is_pending:
        VISTEX_TERMS.unlink(missing_ok=True)  # it stands for pictures that are gone
    return source


def _study(source: Source) -> list[Path]:
    checks.check_study(source)
    report = source.folder / "cotraining" / "report.html"
    return [report] if source.is_table else [source.folder / "features.csv", report]


def _marker(source: Source, sheet: str) -> Path:
    """People type into sheets, so a marker stands in for them. It goes when one of them does."""
    marker = source.folder / "work" / f"{sheet}.json"
    written = json.loads(marker.read_bytes() or "[]") if marker.is_file() else []
    if not all((source.folder / file).exists() for file in written):
        marker.unlink()
    return marker
