import numpy as np
import pandas as pd
import pytest

from selflabel.io.spreadsheets import read_csv
from selflabel.reports.latex import latex_table
from selflabel.reports.table_formats import as_text, markdown, write_tables

# A name, in Markdown and in LaTeX.
NAMES = [
    ("=1+1", "=1+1", "=1+1"),
    ("<b>", r"\<b\>", r"\textless{}b\textgreater{}"),
    ("a_b%", r"a\_b%", r"a\_b\%"),
    ("{x}", r"\{x\}", r"\{x\}"),
    ("$5", r"\$5", r"\$5"),
    ("../up", "../up", "../up"),
    ("a|b & c", r"a\|b \& c", r"a\textbar{}b \& c"),
    (r"\par", r"\\par", r"\textbackslash{}par"),
    ("[1]*", r"\[1\]\*", "{[}1]{*}"),
    ("#~^", r"#\~^", r"\#\textasciitilde{}\textasciicircum{}"),
    ("a--b", "a--b", "a-{}-b"),
    ("σ chêne", "σ chêne", r"$\sigma$ chêne"),
    ("猫", "猫", r"\unicodechar{猫}{732B}"),
    ("two\n\nlines", "two lines", "two lines"),
]


def latex(table):
    return latex_table(*as_text(table))


@pytest.mark.parametrize(("name", "in_markdown", "in_latex"), NAMES)
def test_a_name_stays_text(name, in_markdown, in_latex):
    table = pd.DataFrame({"class": [name], "size": [3]})
    assert markdown(table).splitlines()[1:] == ["| --- | ---: |", f"| {in_markdown} | 3 |"]
    assert latex(table).splitlines()[6] == rf"{in_latex} & 3 \\"


def test_numbers_are_rounded_for_reading_and_a_missing_one_is_blank():
    table = pd.DataFrame(
        {"mean_gain": [-0.0001, 65.36], "p_holm": [1e-9, np.nan], "significant": [True, False]}
    )
    assert as_text(table) == (
        ["mean gain", "p (Holm)", "significant"],
        [["0.000", "<0.001", "yes"], ["65.4", "", "no"]],
        [True, True, False],
    )


def test_a_table_without_rows_keeps_its_headings():
    table = pd.DataFrame({"class": pd.Series(dtype=str), "size": pd.Series(dtype=int)})
    assert markdown(table) == "| class | size |\n| --- | ---: |\n"
    assert latex(table).splitlines()[3:7] == [r"\hline", r"class & size \\", r"\hline", r"\hline"]


def test_the_csv_file_keeps_the_raw_values(tmp_path):
    table = pd.DataFrame({"class": [name for name, _, _ in NAMES], "share": 1 / 3})
    files = {name: tmp_path / name for name in ("t", "t_md", "t_tex")}
    write_tables({"t": table}, files)
    pd.testing.assert_frame_equal(read_csv(files["t"], ["class"]), table, check_exact=True)
    assert (files["t_md"].read_text(), files["t_tex"].read_text()) == (
        markdown(table),
        latex(table),
    )
