"""The look that all figures share: page width, small type, and users' names as plain text."""

import warnings
from textwrap import fill
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from selflabel.io.spreadsheets import write_csv

PAGE_WIDTH = 7.0  # inches
DOTS_PER_INCH = 160
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999"]

matplotlib.rcParams.update(
    {
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 8.5,
        "axes.axisbelow": True,
        "figure.labelsize": 8.5,
        "font.size": 8,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "text.parse_math": False,
    }
)


def new_figure(height: float, heading: str, data: str) -> Figure:
    figure = Figure(figsize=(PAGE_WIDTH, height), layout="constrained")
    figure.suptitle(f"{fill(heading, 95)}\nData: {short(data, 90)}", fontsize=9.5)
    return figure


def short(name: str, width: int = 28) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"


def save_figure(figure: Figure, numbers: pd.DataFrame, files: Any) -> None:
    """`files` has a path for "png", "pdf" and "csv"."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the CSV has the name in full
        figure.savefig(files["png"], dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        figure.set_layout_engine("none")  # keep the layout just found
        figure.savefig(files["pdf"], dpi=DOTS_PER_INCH, metadata={"CreationDate": None})
    write_csv(numbers, files["csv"])
