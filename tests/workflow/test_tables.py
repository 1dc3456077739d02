"""The studies and `label` on a table whose names could be mistaken for code."""

import html
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

from checkouts import checkout, make_table, run
from selflabel.io.spreadsheets import read_csv

pytestmark = pytest.mark.xdist_group("tables")
CLASSES = ("=1+1", "<b>", "a_b% {x} $5$", "../up", "None", "-1")
NAME = "é {x} $5"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = checkout(tmp_path_factory.mktemp("tables") / "dépôt 1")
    table = make_table(CLASSES, 50).rename(columns=lambda name: name.replace("left", "{l}%"))
    table["batch"] = [f"batch {row // 30}" for row in range(len(table))]
    table.loc[:5, "id"] = CLASSES
    table.loc[270:, "label"] = ""
    table.to_csv(folder / f"{NAME}.csv", index=False, sep=";", decimal=",")
    settings = [
        f"data={NAME}.csv",
        'views=["{l}%_*", "right_*"]',
        "group_column=batch",
        "runs=2",
        "shard_by=none",
        "cotraining={first_labels: 8, ceiling_sets: 2}",
        "compare={label_counts: [12], most_splits: 2}",
    ]
    run(folder, "cotraining", "label", "compare", "--config", *settings)
    (results,) = (folder / "results").iterdir()
    return results


def test_blanks_in_the_label_column_are_filled_and_names_survive(results):
    truth = make_table(CLASSES, 50)
    truth.loc[:5, "id"] = CLASSES
    labels = read_csv(results / "labels.csv", ["id", "label"])
    assert list(labels.columns) == ["id", "label", "confidence", "given", "guess"]
    assert labels[["id", "label"]].values.tolist() == truth[["id", "label"]].values.tolist()
    assert labels["given"].tolist() == [True] * 270 + [False] * 30


def test_the_workbook_has_the_tables_own_columns_and_every_class_has_a_probability(results):
    headings = next(openpyxl.load_workbook(results / "labels.xlsx").active.values)
    assert headings[5:7] == ("{l}%_1", "{l}%_2")
    probabilities = read_csv(results / "probabilities.csv", ["id"]).set_index("id")
    assert set(probabilities) == set(CLASSES)
    assert probabilities.sum(axis=1).between(0.9999, 1.0001).all()


def test_no_cell_runs_as_a_formula(results):
    sheet = openpyxl.load_workbook(results / "labels.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("=1+1", "s")] * 2
    for file in results.rglob("*.csv"):
        assert "=1+1" not in pd.read_csv(file, dtype=str).to_numpy(), file


@pytest.mark.parametrize("target", ["cotraining", "label"])
def test_names_stay_text_in_pages(results, target):
    page = (results / target / "report.html").read_text()
    assert all(f"<td>{html.escape(name)}</td>" in page for name in CLASSES)


def test_cotraining_pairs_are_named_after_the_views(results):
    runs = read_csv(results / "cotraining/runs.csv", ["pair", "positive"])
    assert set(runs["positive"]) == set(CLASSES)
    assert len(set(runs["pair"]) - {"svm", "knn"}) == 2


def test_compare_runs_every_method(results):
    runs = pd.read_csv(results / "compare/runs.csv")
    assert runs["method"].nunique() == 6
    assert runs.query("method == 'auto'")["accuracy"].min() > 0.9


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_sets_the_tables(results, tmp_path):
    tables = "\n\n".join(file.read_text() for file in results.rglob("*.tex"))
    document = rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    (tmp_path / "tables.tex").write_text(document)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
