"""Runs the commands of docs/tutorial.md, and fills in the sheets as its reader would.

tests/browser has the page, and tests/pretrained the default models.
"""

import re
import shlex
import shutil

import numpy as np
import pandas as pd

from checkouts import ROOT, checkout, jobs, make_pictures, make_table, refusal, run
from selflabel.dataset import Dataset

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
COMMANDS = [
    [*shlex.split(line), "picture_model=none"]
    for line in re.findall(r"^\./run snakemake (.*)", TUTORIAL, re.M)
]


def fill_in(sheet, truth, *copies):
    filled = pd.read_csv(sheet).assign(label=lambda rows: rows["id"].map(truth))
    for copy in copies:
        filled.to_csv(copy, index=False)
    return filled


def test_pictures_are_suggested_labelled_checked_sorted_and_predicted(tmp_path):
    suggest, label, check, suggest_more, label_again, sort, predict = COMMANDS[1:8]
    folder, truth = checkout(tmp_path), {}
    files = sorted(make_pictures(folder / "photos", each=30, side=32).glob("*/*"))
    for number, file in zip(np.random.default_rng(0).permutation(90), files, strict=True):
        truth[file.rename(folder / "photos" / f"{number}.png").name] = file.parent.name
    new_photos = shutil.copytree(folder / "photos", folder / "new_photos")
    for number in range(80, 90):
        (folder / f"photos/{number}.png").unlink()
    results = folder / "results/photos"

    assert "to_label.html" in run(folder, *suggest)
    sheet = results / "to_label.csv"
    first = fill_in(sheet, truth, folder / "my_labels.csv", sheet)
    assert (results / "to_label.html").read_text().count("<img") == len(first) == 12

    output = run(folder, *label)
    assert "The accuracy is not known yet" in output
    assert len(output.splitlines()) <= 30
    labels = pd.read_csv(results / "labels.csv").set_index("id")
    assert set(labels.index[labels["given"]]) == set(first["id"])
    assert labels["label"].to_dict().items() <= truth.items()

    checks = fill_in(results / "to_check.csv", truth)
    checks.loc[:2, "label"] = "none of these"
    checks.to_csv(folder / "my_checks.csv", index=False)
    shutil.copytree(new_photos, folder / "photos", dirs_exist_ok=True)  # the checks stay valid
    assert "right on 27 of 30" in run(folder, *check)
    assert "right on 27 of 30" in (results / "label/report.html").read_text()
    assert (pd.read_csv(results / "labels.csv")["label"] == "none of these").sum() == 3
    assert not set(pd.read_csv(results / "to_check.csv")["id"]) & set(checks["id"])
    logs = "".join(log.read_text() for log in results.glob("logs/describe_items.*"))
    assert "Described 10 items, and found 80" in logs

    run(folder, *suggest_more)
    assert pd.read_csv(sheet).equals(first)
    more = fill_in(results / "to_label_2.csv", truth, folder / "more_labels.csv")
    assert not set(more["id"]) & set(first["id"])

    corrected = (results / "labels.csv").read_text().replace("moss", "lichen", 1)
    (results / "labels.csv").write_text(corrected)
    assert "labels.csv has been edited" in refusal(folder, *sort)
    run(folder, *label_again)
    run(folder, *sort)
    assert [file.read_text() for file in results.glob("labels_edited_*")] == [corrected]
    assert pd.read_csv(results / "labels.csv")["given"].sum() == 18
    assert {file.name: file.parent.name for file in results.glob("sorted/*/*")} == truth

    run(folder, *predict)
    predicted = folder / "results/new_photos"
    for name in ("labels.csv", "probabilities.csv"):
        assert (predicted / name).read_text() == (results / name).read_text()
    grown, fresh = (Dataset.load(each / "work/described.npz").X for each in (results, predicted))
    np.testing.assert_array_equal(grown, fresh)


def test_tables_are_labelled_compared_and_studied(tmp_path):
    label, compare, study = COMMANDS[8:]
    folder, table = checkout(tmp_path), make_table(each=90)
    table.assign(label=table["label"][:6]).to_csv(folder / "few_labelled.csv", index=False)
    table.assign(plant=table.index // 10).to_csv(folder / "leaves.csv", index=False)

    run(folder, *label)
    labels = folder / "results/few_labelled/labels.csv"
    assert pd.read_csv(labels)["label"].equals(table["label"])
    assert jobs(run(folder, *label, "--dry-run")) == set()
    labels.write_text("mine")
    run(folder, labels.relative_to(folder), "--force", *label[3:])
    assert labels.read_text() == "mine"
    labels.unlink()
    assert jobs(run(folder, *label, "--dry-run")) == {"label_items", "label_report"}

    run(folder, *compare)
    assert set(pd.read_csv(folder / "results/leaves/compare/runs.csv")["labels"]) == {10, 20, 50}
    run(folder, *study)
    assert pd.read_csv(folder / "results/leaves/cotraining/runs.csv")["pair"].nunique() == 4
