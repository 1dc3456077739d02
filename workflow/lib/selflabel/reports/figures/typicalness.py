"""Figures 2 and 5: the most and the least typical tiles, and typicalness in each view."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, add_legend, characters, set_lines, short

EACH, GAP = 4, 0.08  # tiles from each end of a class, and the space between them
BINS = np.linspace(0, 1, 21)


def choose_examples(
    rows: np.ndarray,
    codes: np.ndarray,
    classes: Sequence[str],
    typicalness: np.ndarray,
    tiles_by_picture: Mapping[str, list[str]],
) -> pd.DataFrame:
    """The most and the least typical tiles of each class. `rows` places them among all tiles."""
    ids = np.concatenate(list(tiles_by_picture.values()))[rows]
    table = pd.DataFrame({"class": np.array(classes)[codes], "id": ids, "typicalness": typicalness})
    ranked = table.sort_values(["class", "typicalness"], ascending=[True, False]).groupby("class")
    return pd.concat([ranked.head(EACH).assign(end="most"), ranked.tail(EACH).assign(end="least")])


def draw_examples(
    figure: Figure, examples: pd.DataFrame, tiles: Mapping[str, np.ndarray]
) -> pd.DataFrame:
    figure.set_label("Figure 2. Example tiles, quantized")
    classes = examples["class"].unique().tolist()
    figure.set_figheight(0.3 + 0.105 * figure.get_figwidth() * len(classes))
    axes = figure.subplots()
    for (name, end), group in examples.groupby(["class", "end"]):
        top = classes.index(name)
        for place, tile in enumerate(group["id"]):
            left = place + (EACH + 0.4 if end == "least" else 0)
            extent = (left + GAP, left + 1, top + 1, top + GAP)
            axes.imshow(tiles[tile], extent=extent, interpolation="none")
    axes.set(xlim=(0, 2 * EACH + 0.4), ylim=(len(classes), 0))
    axes.set_xticks([EACH / 2, 1.5 * EACH + 0.4], ["most typical", "least typical"])
    names = [short(name, characters(figure, 0.25)) for name in classes]
    axes.set_yticks(np.arange(len(classes)) + 0.54, names)
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    return examples


def draw_typicalness(
    figure: Figure, scores: np.ndarray, classes: np.ndarray, views: Sequence[str]
) -> pd.DataFrame:
    """`scores` has the shape (rows, views)."""
    figure.set_label("Figure 5. Typicalness within each class")
    names = np.unique(classes)
    set_lines(figure, 1.5 + 10 * len(names))
    ratios = [3, 2] if len(views) > 1 else [1]
    grid = figure.subplots(len(names), len(ratios), squeeze=False, width_ratios=ratios)
    for name, (spread, *scatter) in zip(names, grid, strict=True):
        own = scores[classes == name].T
        for place, (view, values) in enumerate(zip(views, own, strict=True)):
            counts, colour = np.histogram(values, BINS)[0], COLOURS[place % len(COLOURS)]
            spread.stairs(counts, BINS, color=colour, linewidth=1.3, label=short(view))
        spread.set_title(short(name, characters(figure, 0.33)), loc="left", y=1)
        spread.set(ylabel="Count", xlim=(0, 1), xticks=[0, 0.5, 1])
        for axes in scatter:
            axes.plot(*own[:2], ".", color="#333333", markersize=2, alpha=0.4, rasterized=True)
            varies = all(np.ptp(values) for values in own[:2])
            r = f"r = {np.corrcoef(*own[:2])[0, 1]:.2f}" if varies else "r is undefined"
            axes.set_title(r.replace("-", "−"), loc="left", y=1)
            axes.set(ylabel=f"In {short(views[1], 12)}", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    for axes in scatter:
        axes.set_xlabel(f"In {short(views[0], 12)}")
    spread.set_xlabel("Typicalness")
    add_legend(figure, spread.patches, "View")
    rows = pd.DataFrame({"row": np.arange(1, len(scores) + 1), "class": classes})
    return pd.concat(
        rows.assign(view=view, typicalness=scores[:, n]) for n, view in enumerate(views)
    )
