"""Tables that need no LaTeX package, and fit the page of a plain `article` in legible type."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import combinations, zip_longest
from textwrap import wrap

Rows = list[list[str]]
TYPE = r"\fontsize{8}{9.5}\selectfont\setlength\tabcolsep{2.5pt}"
PAGE_WIDTH, COLUMN_GAP = 345 / 8.5, 5 / 8.5  # in em, which at this size is 8.5 points
VERDICTS = {"yes", "no"}
PAGE_LINES = 50  # which leaves room for a caption
# Upper bounds for the widths of Computer Modern's characters. Any other counts as WIDEST.
WIDEST, WIDTHS = 1.03, dict.fromkeys("w−+<=>ABCDEFGHJKLNOPQRSTUVXYZ", 0.785)
WIDTHS |= dict.fromkeys("bdhknopquvxy", 0.556) | dict.fromkeys("0123456789acegz/*", 0.5)
WIDTHS |= dict.fromkeys(" -()[]fjrstI", 0.395) | dict.fromkeys("il.,:;'!", 0.28) | {"…": 1.2}

SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": "{}`",  # it would merge with the character before it
    "[": "{[}",  # after a row's end, these two would be read as its options
    "*": "{*}",
    "−": "$-$",
    "λ": r"$\lambda$",  # which Unicode spells "lamda"
}
SPECIAL |= {c: f"$\\{unicodedata.name(c).split()[-1].lower()}$" for c in "αβγδεζηθικμνξπρστυφχψω"}
# Beyond ASCII, what pdfLaTeX sets without a package.
PRINTABLE = re.compile("(?![ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])[ -~À-ž°±µ–—‘’“”…]")
# XeLaTeX and LuaLaTeX set any character that their font has. pdfLaTeX would stop at it.
FALLBACK = r"\def\unicodechar#1#2{\ifdefined\Umathchar#1\else[#2]\fi}"


def latex_table(headings: list[str], rows: Rows, numeric: list[bool]) -> str:
    """One `tabular`, or for a long table one a page, each with the headings."""
    rows = [[c.replace("-", "−") if numeric[n] else c for n, c in enumerate(row)] for row in rows]
    columns, groups = min(_layouts(headings, rows, numeric), key=lambda layout: len(layout[1]))
    stacks = [_stacked(headings[column])[::-1] for column in columns]
    head = [_row(line) for line in zip_longest(*stacks, fillvalue="")][::-1]
    span = rf"\multicolumn{{{len(columns)}}}{{@{{}}l@{{}}}}"
    pages: Rows = [[]]
    for title, own in groups.items():
        subheading = [rf"{span}{{\textsl{{{_escaped(line)}}}}} \\" for line in _wrapped(title)]
        for place, row in enumerate(own):
            lines = [*subheading, _row(row[column] for column in columns)]
            if len(head + pages[-1] + lines) > PAGE_LINES:
                pages.append([])
            starts_group_or_page = place == 0 or not pages[-1]
            pages[-1] += lines if starts_group_or_page else lines[-1:]
    alignment = "".join("r" if numeric[column] else "l" for column in columns)
    start = [rf"\noindent\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\hline", *head, r"\hline"]
    tabulars = ["\n".join([*start, *page, r"\hline", r"\end{tabular}"]) for page in pages]
    return f"{{{TYPE}%\n{FALLBACK}%\n" + "\n\\par\\medskip\n".join(tabulars) + "}%\n"


def _layouts(
    headings: list[str], rows: Rows, numeric: list[bool]
) -> Iterator[tuple[list[int], dict[str, Rows]]]:
    """Each way to fit the page's width: the columns that stay, and the rows by subheading.

    Columns of names may move into subheadings, which can wrap. Numbers and verdicts stay.
    """
    cells = [{row[column] for row in rows} for column in range(len(headings))]
    widths = [max(map(_width, [*_stacked(name), *cells[n]])) for n, name in enumerate(headings)]
    names = [n for n, own in enumerate(cells) if not own or not (numeric[n] or own <= VERDICTS)]
    for moved in (each for count in range(len(names) + 1) for each in combinations(names, count)):
        columns = [column for column in range(len(headings)) if column not in moved]
        if sum(widths[column] + COLUMN_GAP for column in columns) - COLUMN_GAP <= PAGE_WIDTH:
            groups: dict[str, Rows] = {}
            for row in rows:
                title = "; ".join(f"{headings[column]}: {row[column]}" for column in moved)
                groups.setdefault(title, []).append(row)
            yield columns, groups


def _stacked(heading: str) -> list[str]:
    return heading.replace("nonmatching", "non- matching").replace("significant", "signif.").split()


def _width(text: str) -> float:
    codes = sum(r"\unicodechar" in _character(each) for each in text)
    return sum(WIDTHS.get(each, WIDEST) for each in text) + 3 * WIDEST * codes


def _wrapped(text: str) -> list[str]:
    attempts = (wrap(text, count) for count in range(110, 0, -5))
    return next(lines for lines in attempts if all(_width(line) <= PAGE_WIDTH for line in lines))


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_escaped, cells)) + r" \\"


def _escaped(text: str) -> str:
    text = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "-{}", text)


def _character(character: str) -> str:
    if character in SPECIAL or PRINTABLE.match(character):
        return SPECIAL.get(character, character)
    shown = character if character.isprintable() else ""
    return rf"\unicodechar{{{shown}}}{{{ord(character):04X}}}"
