import re

import pandas as pd
import pytest

from made_up_runs import ceilings, compare_runs, cotraining_runs, selftraining_runs, sweep_runs
from selflabel.reports.compare import compare_tables
from selflabel.reports.cotraining import cotraining_tables
from selflabel.reports.latex import latex_table
from selflabel.reports.selftraining import selftraining_tables
from selflabel.reports.sweeps import effects
from selflabel.reports.table_formats import as_text
from typesetting import needs_latex, typesetting_faults

AWKWARD = [
    r"50% & $5 #1 a_b {x} \par ~^",
    '[1]* <b>|"q" --- !` ?`',
    "chêne Żółć Þór α-Λ Ель 猫 🙂 e\u0301\u200b\x07",
    "W" * 300,
    "Quercus robur subsp. pedunculiflora, " * 4,
]


def written(tables, folder):
    for name, table in tables.items():
        (folder / f"{name}.tex").write_text(latex_table(*as_text(table)), encoding="utf-8")
    return [folder / f"{name}.tex" for name in tables]


@needs_latex
@pytest.mark.parametrize("finals", [(0.4, 0.3, 0.45, 0.1), [0.7] * 4], ids=["full", "empty"])
def test_every_table_compiles_and_fits_the_page_whatever_the_names(finals, tmp_path):
    runs = cotraining_runs(finals, classes=AWKWARD, pairs=["svm", AWKWARD[0], AWKWARD[3]])
    variants = sweep_runs(finals, finals[::-1], finals)
    variants["variant"] = variants["variant"].map(dict(zip("abc", AWKWARD[2:], strict=True)))
    tables = cotraining_tables(runs, ceilings(AWKWARD, AWKWARD), 0.05)
    tables |= selftraining_tables(selftraining_runs(), 0.36, 0.05)
    compared = compare_tables(compare_runs(dict.fromkeys((10, 20, 50, 100, 200), {})), 0.05)
    tables |= {f"compare_{name}": table for name, table in compared.items()}
    tables["sweep"] = effects(variants, {"also": ["gain", "recovery"]}, 0.05)
    tables["skipped_sweep"] = effects(pd.DataFrame(), {"also": []}, 0.05)
    assert typesetting_faults(written(tables, tmp_path), tmp_path) == []


@needs_latex
def test_no_character_stops_latex_or_is_wider_than_was_allowed_for(tmp_path):
    codes = [*range(33, 0x181), *range(0x3A8, 0x3CB), *range(0x2012, 0x2028)]
    table = pd.DataFrame({"class": [chr(code) * (90 if code < 128 else 40) for code in codes]})
    table["size"] = 1
    assert typesetting_faults(written({"all": table}, tmp_path), tmp_path) == []


@needs_latex
@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (r"\noindent\rule{346pt}{1pt}", "Overfull \\hbox"),
        (r"\noindent\rule{1pt}{560pt}", "Overfull \\vbox"),
        ("猫", "! LaTeX Error"),
    ],
)
def test_the_check_notices_a_fault(text, fault, tmp_path):
    (tmp_path / "bad.tex").write_text(text, encoding="utf-8")
    assert typesetting_faults([tmp_path / "bad.tex"], tmp_path)[0].startswith(fault)


def test_a_wide_table_gets_subheadings_and_a_long_one_pages_without_losing_a_row():
    names = ["x" * 76, "y" * 76]
    table = pd.DataFrame({"class": names * 40, "kind": "oak", "size": range(80)})
    pages = latex_table(*as_text(table)).split(r"\par")
    assert [page.count(r"kind & size \\") for page in pages] == [1, 1]
    assert [re.findall(r"textsl\{.*(.)\}\}", page)[-1] for page in pages] == ["y", "y"]
    sizes = re.findall(r"^oak & (\d+)", "".join(pages), re.MULTILINE)
    assert list(map(int, sizes)) == [*range(0, 80, 2), *range(1, 80, 2)]
