import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from PIL import Image

from checkouts import ROOT, SMALL, jobs, numbers, refusal, run
from typesetting import needs_latex, typesetting_faults

pytestmark = pytest.mark.xdist_group("studied")


def test_every_condition_has_every_run_round_and_learner(studied):
    runs = numbers(studied)[0]
    levels = {
        "pair": {"svm", "knn", "histogram", "correlogram"},
        "positive": {"bark", "moss", "sand"},
        "bag": {"typical", "untypical"},
        "distribution": {"matching", "nonmatching"},
        "run": {1, 2, 3},
        "round": set(range(6)),
        "learner": {"h1", "h2", "joint"},
    }
    assert {column: set(runs[column]) for column in levels} == levels
    assert len(runs.drop_duplicates(list(levels))) == len(runs) == 48 * 3 * 6 * 3
    assert runs[["accuracy", "balanced_accuracy"]].stack().between(0, 1).all()
    best = runs.query("pair == 'histogram' and bag == 'typical' and distribution == 'matching'")
    assert best["accuracy"].mean() > 0.9


def test_features_have_a_row_for_each_tile(studied):
    features = pd.read_csv(studied / "results/photos/features.csv")
    assert list(features.columns[:3]) == ["id", "picture", "label"]
    assert features.shape == (6 * 64, 3 + 8 + 32)
    assert (features["picture"].str.split("/").str[0] == features["label"]).all()


def test_selftraining_scores_five_methods_on_each_split(studied):
    runs = numbers(studied)[2]
    methods = ["knn", "self_training", "self_training_svm", "svm", "auto"]
    assert runs[["split", "method"]].values.tolist() == [[n, m] for n in (1, 2) for m in methods]
    assert runs["accuracy"].min() > 0.9


def test_figures_and_tables_come_in_every_format(studied):
    folder = studied / "results/photos/cotraining"
    for number in (2, 5, 8, 9, 10, 11):
        stem = folder / "figures" / f"figure{number}"
        assert Image.open(stem.with_suffix(".png")).width > 1000
        pdf = stem.with_suffix(".pdf").read_bytes()
        assert (pdf[:4], b"/Type3" in pdf) == (b"%PDF", False)
        assert len(pd.read_csv(stem.with_suffix(".csv")))
    for name in ("table3", "table4", "table5", "table6", "bags"):
        stem = folder / "tables" / name
        rows = len(pd.read_csv(stem.with_suffix(".csv")))
        assert len(stem.with_suffix(".md").read_text().splitlines()) == rows + 2


@needs_latex
def test_all_ten_tables_fit_a_plain_article(studied, tmp_path):
    files = list(studied.glob("results/**/tables/*.tex"))
    assert len(files) == 10
    assert typesetting_faults(files, tmp_path) == []


@needs_latex
def test_the_manuals_latex_example_compiles(studied, tmp_path):
    example = re.search(r"```latex\n(.*?)```", (ROOT / "docs/figures.md").read_text(), re.S)[1]
    (tmp_path / "paper.tex").write_text(example.replace("results/sample", "results/photos"))
    command = ["pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", tmp_path / "paper"]
    log = subprocess.run(command, cwd=studied, capture_output=True, text=True, check=True).stdout
    assert not re.search("Overfull|too large", log)


def test_the_figures_settings_rerun_only_figures_and_reports(studied, tmp_path):
    folder = shutil.copytree(studied, tmp_path / "copy")
    planned = jobs(run(folder, "--dry-run", "--config", *SMALL, "figures={width: 3.3}"))
    figures = {f"figure{name}" for name in (2, 5, 8, 9, 10, 11, "_methods", "_pseudo_labels")}
    assert planned == figures | {"cotraining_report", "selftraining_report"}


def test_a_font_that_is_not_installed_stops_the_run_with_the_cure(studied, tmp_path):
    folder = shutil.copytree(studied, tmp_path / "copy")
    figure = "results/photos/cotraining/figures/figure8.pdf"
    message = refusal(folder, figure, "--config", *SMALL, "figures={font: Nonesuch}")
    assert message.startswith("setting figures.font = 'Nonesuch': no such font is installed.")


def test_each_summary_has_the_runs_finding_and_names_the_report(studied):
    runs, _, splits = numbers(studied)
    means = runs.query("learner != 'joint'").groupby("round")["accuracy"].mean()
    error = 1 - splits.query("method == 'self_training_svm'")["accuracy"].mean()
    for study, finding in {
        "photos/cotraining": f"from {means[0]:.1%} to {means[5]:.1%} in 5 rounds",
        "selftraining": f"{error:.1%} with it",
    }.items():
        summary = (studied / "results" / study / "summary.txt").read_text()
        assert finding in summary
        assert f"Open results/{study}/report.html" in summary
        assert len(summary.splitlines()) == 6
    assert "of the paper's 3 accuracies" in summary  # the SVM and auto are not in the paper


def test_reports_need_no_other_file_and_quote_the_run(studied):
    page = (studied / "results/photos/cotraining/report.html").read_text()
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}
    last = numbers(studied)[0].query("round == 5 and learner != 'joint'")
    assert f"its own round 0 overall: {last['accuracy'].mean():.1%}" in page
    assert "the always-negative answer overall" in page
    assert "<b>Figure 10.</b> Test accuracy after 5 rounds" in page
    assert "With runs=3, fewer than the thesis's 20" in page
    assert "claim by claim" not in page  # these pictures are not VisTex
    error = 1 - numbers(studied)[2].query("method == 'auto'")["accuracy"].mean()
    assert f"auto {error:.1%}" in (studied / "results/selftraining/report.html").read_text()


@pytest.mark.parametrize(("study", "inputs"), [("photos/cotraining", 6), ("selftraining", 1)])
def test_a_study_records_what_it_ran_on(studied, study, inputs):
    record = json.loads((studied / "results" / study / "provenance.json").read_text())
    assert record["settings"]["seed"] == 0
    assert record["settings"][study.split("/")[-1]]["svm_c"] == 10
    assert record["versions"]["pandas"] == pd.__version__
    assert len(set(record["inputs"]["sha256"].values())) == inputs


def test_snakemakes_own_report_has_the_captions(studied, tmp_path):
    folder = shutil.copytree(studied, tmp_path / "copy")
    run(folder, "--report", "report.html", "--config", *SMALL)
    assert "always-negative" in (folder / "report.html").read_text()
