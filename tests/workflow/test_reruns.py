"""The table in docs/reruns.md, row by row."""

import os
import shutil

import pandas as pd
import pytest
from PIL import Image

from checkouts import SMALL, jobs, refusal, run

pytestmark = pytest.mark.xdist_group("studied")
LIBRARY = "workflow/lib/selflabel"

AFTER_SHARDS = {"collect_runs", "figure10", "figure11", "cotraining_tables", "cotraining_report"}
PAIRS = ("svm", "knn", "view1", "view2")
SHARDS = {f"shards/{pair}.every.every.every" for pair in PAIRS}
KNN_SHARD = {"shards/knn.every.every.every"}
FROM_BAGS = {"bags"} | SHARDS | AFTER_SHARDS
FROM_VIEWS = FROM_BAGS | {
    "join_views.kmeans-32",
    "attach_labels.kmeans-32/tiles",
    "features_table",
    "corpus",
    "typicalness",
    "ceilings.svm",
    "ceilings.knn",
    "figure2",
    "figure5",
}
FEATURE_RULES = ("palette", "quantize", "cut_tiles", "correlogram", "histogram")
FROM_PALETTE = FROM_VIEWS | {f"{rule}.kmeans-32" for rule in FEATURE_RULES}
FIGURES = {f"figure{name}" for name in (2, 5, 8, 9, 10, 11, "_methods", "_pseudo_labels")}
FROM_SETS = {
    "run_set.Digit1.1",
    "collect_sets",
    "figure_methods",
    "figure_pseudo_labels",
    "selftraining_tables",
    "selftraining_report",
}


@pytest.fixture
def moved(studied, tmp_path):
    return shutil.copytree(studied, tmp_path / "moved")


def reruns(folder, *settings):
    return jobs(run(folder, "--dry-run", "--config", *SMALL, *settings))


def snapshot(folder):
    files = [file for part in ("results", "photos") for file in (folder / part).rglob("*")]
    return {file: file.stat().st_mtime_ns for file in files}


def edit(file):
    file.write_text(file.read_text() + "\n# edited\n")


def turn(picture):
    Image.open(picture).rotate(90).save(picture)


def test_moving_the_checkout_and_touching_every_input_reruns_nothing(moved):
    for part in ("scripts", "workflow", "photos", "envs", "config"):
        for file in (moved / part).rglob("*"):
            file.touch()
    assert "Nothing to be done" in run(moved, "--config", *SMALL)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("scripts/cotraining_results/figure11.py", {"figure11", "cotraining_report"}),
        (f"{LIBRARY}/reports/figures/conditions.py", {"figure10", "figure11", "cotraining_report"}),
        (
            f"{LIBRARY}/reports/figures/style.py",
            FIGURES | {"cotraining_report", "selftraining_report"},
        ),
        ("workflow/report/selftraining.html", {"selftraining_report"}),
        (f"{LIBRARY}/learners/selftraining.py", FROM_SETS),
        (f"{LIBRARY}/views/correlogram.py", {"correlogram.kmeans-32"} | FROM_VIEWS),
    ],
)
def test_edited_code_reruns_the_rules_that_use_it_and_what_follows(moved, file, expected):
    edit(moved / file)
    assert reruns(moved) == expected


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        (
            "significance=0.01",
            {
                f"{study}_{part}"
                for study in ("cotraining", "selftraining")
                for part in ("tables", "report")
            },
        ),
        ("cotraining={svm_c: 1}", {"ceilings.svm"} | SHARDS - KNN_SHARD | AFTER_SHARDS),
        ("cotraining={typical_from: 1.5}", FROM_BAGS),
    ],
)
def test_a_setting_reruns_the_stages_that_depend_on_it(moved, setting, expected):
    assert reruns(moved, setting) == expected


def replace_with_an_older_file(picture):
    turn(picture)
    os.utime(picture, (1e9, 1e9))


def add_a_copy(picture):
    shutil.copy2(picture, picture.with_stem("copy"))


@pytest.mark.parametrize("change", [turn, add_a_copy, os.remove, replace_with_an_older_file])
def test_a_changed_picture_reruns_the_palette_onward(moved, change):
    change(moved / "photos/moss/1.png")
    before = snapshot(moved)
    # A dry run cannot name the shards before the classes have been read again.
    assert reruns(moved) == {"read_items", "read_labels"} | FROM_PALETTE - SHARDS
    assert snapshot(moved) == before


def test_results_without_snakemakes_records_are_not_trusted(moved):
    shutil.rmtree(moved / ".snakemake")
    assert reruns(moved) >= FROM_PALETTE - SHARDS | FROM_SETS


def test_a_removed_class_reaches_no_table(moved):
    shutil.rmtree(moved / "photos/bark")
    output = run(moved, "cotraining", "--config", *SMALL)
    assert "Classes: moss (2), sand (2)" in output
    study = moved / "results/photos/cotraining"
    assert set(pd.read_csv(study / "runs.csv")["positive"]) == {"moss", "sand"}
    texts = [file for file in study.rglob("*.*") if file.suffix in (".csv", ".md", ".tex")]
    assert not [file for file in texts if "bark" in file.read_text()]
    assert "matching and non-matching are the same" in (study / "report.html").read_text()


def test_other_data_of_the_same_name_is_refused(moved):
    shutil.copytree(moved / "photos", moved / "other/photos")
    message = refusal(moved, "--config", *SMALL, "data=other/photos")
    assert "results/photos belongs to other data" in message


def test_more_splits_get_shards_of_their_own(moved):
    assert reruns(moved, "splits=26") == FROM_SETS | {"run_set.Digit1.26"}
