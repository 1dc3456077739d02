"""Runs the commands of docs/tutorial.md, and fills in the sheets as its reader would."""

import re
import shlex

import numpy as np
import pandas as pd

from checkouts import ROOT, checkout, jobs, make_pictures, make_table, run

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
COMMANDS = [shlex.split(line) for line in re.findall(r"^\./run snakemake (.*)", TUTORIAL, re.M)]


def fill_in(sheet, truth, *copies):
    filled = pd.read_csv(sheet).assign(label=lambda rows: rows["id"].map(truth))
    for copy in copies:
        filled.to_csv(copy, index=False)
    return filled


def test_pictures_are_suggested_labelled_checked_and_labelled_again(tmp_path):
    suggest, label, check, suggest_more, label_again = COMMANDS[:5]
    folder, truth = checkout(tmp_path), {}
    files = sorted(make_pictures(folder / "photos", each=30, side=32).glob("*/*"))
    for number, file in zip(np.random.default_rng(0).permutation(90), files, strict=True):
        truth[file.rename(folder / "photos" / f"{number}.png").name] = file.parent.name
    results = folder / "results/photos"

    run(folder, *suggest)
    sheet = results / "to_label.csv"
    first = fill_in(sheet, truth, folder / "my_labels.csv", sheet)
    assert len(first) == 12
    assert (results / "to_label.html").read_text().count("<img") == 12

    assert "describe_pictures" not in jobs(run(folder, *label))
    labels = pd.read_csv(results / "labels.csv").set_index("id")
    assert set(labels.index[labels["given"]]) == set(first["id"])
    assert labels["label"].to_dict() == truth
    assert "Not known yet" in (results / "label/report.html").read_text()

    checks = fill_in(results / "to_check.csv", truth)
    checks.loc[:2, "label"] = "none of these"
    checks.to_csv(folder / "my_checks.csv", index=False)
    assert jobs(run(folder, *check)) == {"label_report"}
    assert "27 of the 30 random items" in (results / "label/report.html").read_text()

    run(folder, *suggest_more)
    assert pd.read_csv(sheet).equals(first)
    more = fill_in(results / "to_label_2.csv", truth, folder / "more_labels.csv")
    assert not set(more["id"]) & set(first["id"])

    corrected = (results / "labels.csv").read_text().replace("moss", "lichen", 1)
    (results / "labels.csv").write_text(corrected)
    run(folder, *label_again)
    assert [file.read_text() for file in results.glob("labels_edited_*")] == [corrected]
    assert pd.read_csv(results / "labels.csv")["given"].sum() == 18


def test_tables_are_labelled_compared_and_studied(tmp_path):
    label, compare, study = COMMANDS[5:]
    folder, table = checkout(tmp_path), make_table(each=90)
    table.assign(label=table["label"][:6]).to_csv(folder / "few_labelled.csv", index=False)
    table.assign(plant=table.index // 10).to_csv(folder / "leaves.csv", index=False)

    run(folder, *label)
    assert pd.read_csv(folder / "results/few_labelled/labels.csv")["label"].equals(table["label"])
    run(folder, *compare)
    assert set(pd.read_csv(folder / "results/leaves/compare/runs.csv")["labels"]) == {10, 20, 50}
    assert "read_table" not in jobs(run(folder, *compare, "--dry-run"))
    run(folder, *study)
    assert pd.read_csv(folder / "results/leaves/cotraining/runs.csv")["pair"].nunique() == 4
