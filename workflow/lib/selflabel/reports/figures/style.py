"""What all figures share: the `figures` settings, layout at any width, and box plots."""

import warnings
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import font_manager, rc_context, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from selflabel.errors import InputError
from selflabel.io.spreadsheets import write_csv

DOTS_PER_INCH = 160
UNDER_PANELS: Any = "outside lower center"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999"]
OUTLIERS = {"outliers": ("o", 3), "extreme_outliers": ("*", 5)}
STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "axes.axisbelow": True,
    "figure.labelsize": "medium",
    "grid.color": "#e6e6e6",
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "text.parse_math": False,  # users' names stay text
}


def save_figure(draw: Callable[..., pd.DataFrame], *inputs: Any, params: Any, files: Any) -> Figure:
    """`params` has the `figures` settings as "style", and may name the data as "title".

    `files` has a path for "png", "pdf" and "csv". `draw` sets the title as the figure's label.
    """
    style = params["style"]
    fonts = [_installed(style["font"]), "DejaVu Sans"]  # the second has what the first lacks
    font = {"font.family": fonts, "font.size": style["font_size"]}
    with rc_context(STYLE | font), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the CSV has the name in full
        figure = Figure(figsize=(style["width"], 1), dpi=DOTS_PER_INCH, layout="constrained")
        write_csv(draw(figure, *inputs), files["csv"])
        if style["titles"]:
            data = f"\nData: {params['title']}" if params.get("title") else ""
            lines = f"{figure.get_label()}{data}".splitlines()
            title = "\n".join(fill(line, characters(figure, 0.75)) for line in lines)
            _make_room(figure, figure.suptitle(title))
        figure.savefig(files["png"], pil_kwargs={"compress_level": 3})
        figure.set_layout_engine("none")  # keep the layout just found
        figure.savefig(files["pdf"], metadata={"CreationDate": None})
    return figure


def _installed(font: str) -> str:
    manager, generic = font_manager.fontManager, font_manager.font_family_aliases
    if font not in {*generic, *manager.get_font_names()}:
        # Matplotlib keeps its list on disk, so it misses a font that was installed since.
        manager.ttflist = font_manager.FontManager().ttflist
        if font not in (names := manager.get_font_names()):
            closest = ", ".join(get_close_matches(font, names, n=5, cutoff=0))
            raise InputError(
                f"setting figures.font = {font!r}: no such font is installed. Install it, or "
                f"choose serif, sans-serif or an installed one, such as {closest}."
            )
    return font


def _make_room(figure: Figure, artist: Artist) -> None:
    figure.set_figheight(figure.get_figheight() + artist.get_window_extent().height / figure.dpi)


def set_lines(figure: Figure, lines: float) -> None:
    """The height in lines of text, so that it follows the font size."""
    figure.set_figheight(lines * 1.2 * rcParams["font.size"] / 72)


def characters(figure: Figure, share: float = 1) -> int:
    """How many average characters fit across this share of the figure."""
    return ceil(share * figure.get_figwidth() * 72 / (0.56 * rcParams["font.size"]))


def panels(figure: Figure, count: int, width: int, lines: float, **options: Any) -> list[Axes]:
    """Panels at least `width` characters wide and `lines` high, in as many rows as that takes."""
    rows = ceil(count / max(characters(figure) // width, 1))
    set_lines(figure, rows * lines)
    grid = list(figure.subplots(rows, ceil(count / rows), squeeze=False, **options).flat)
    for spare in grid[count:]:
        spare.remove()
    return grid[:count]


def add_legend(figure: Figure, handles: Sequence[Any], title: str | None = None) -> None:
    """Under the panels, in as few rows as fit. Call it once the height is set."""
    labels = [handle.get_label() for handle in handles]  # given, or `_name` would be left out
    for rows in range(1, len(handles) + 2):
        columns = ceil(len(handles) / rows)
        legend = figure.legend(handles, labels, title=title, loc=UNDER_PANELS, ncols=columns)
        if columns <= 1 or legend.get_window_extent().width <= 0.98 * figure.bbox.width:
            break
        legend.remove()
    _make_room(figure, legend)


def short(name: str, width: int = 28) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"


def draw_boxes(
    axes: Axes, boxes: pd.DataFrame, x: np.ndarray, width: float, colour: Any, ink: str = "black"
) -> None:
    """From their numbers, many at a time. All lines are in `ink`, so a flat box stays visible."""
    left, right = x - width / 2, x + width / 2
    lower, upper = boxes["lower_quartile"].to_numpy(), boxes["upper_quartile"].to_numpy()
    axes.vlines(x, boxes["low_whisker"], boxes["high_whisker"], ink, linewidth=0.6, zorder=2)
    corners = np.array([[left, lower], [right, lower], [right, upper], [left, upper]])
    shapes = list(corners.transpose(2, 0, 1))
    axes.add_collection(PolyCollection(shapes, fc=colour, ec=ink, linewidth=0.5, zorder=3))
    axes.hlines(boxes["median"], left, right, ink, linewidth=1, zorder=4)
    for column in OUTLIERS:
        places = np.repeat(x, boxes[column].map(len))
        axes.plot(places, np.concatenate(boxes[column].tolist()), **_marks(column, ink))


def outlier_key() -> list[Line2D]:
    return [Line2D([], [], label=name[:-1].replace("_", " "), **_marks(name)) for name in OUTLIERS]


def as_numbers(boxes: pd.DataFrame) -> pd.DataFrame:
    """For the CSV behind a figure: the outliers of a box in one cell."""
    joined = boxes[list(OUTLIERS)].map(lambda values: " ".join(f"{value:.6g}" for value in values))
    return boxes.assign(**joined)


def _marks(column: str, ink: str = "black") -> dict[str, Any]:
    marker, size = OUTLIERS[column]
    return {"marker": marker, "ms": size, "linestyle": "", "color": ink, "mfc": "none", "mew": 0.5}
