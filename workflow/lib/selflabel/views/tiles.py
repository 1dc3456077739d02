"""Square tiles, and their colour histograms: the thesis's second view."""

import numpy as np


def cut(picture: np.ndarray, side: int | str) -> np.ndarray:
    """The tiles in reading order, without the partial ones at the edges. "whole" gives one."""
    if isinstance(side, str):
        return picture[None]
    rows, columns, channels = picture.shape[0] // side, picture.shape[1] // side, picture.shape[2:]
    grid = picture[: rows * side, : columns * side].reshape(rows, side, columns, side, *channels)
    return grid.swapaxes(1, 2).reshape(rows * columns, side, side, *channels)


def tile_ids(picture_id: str, shape: tuple[int, ...], side: int | str) -> list[str]:
    """The picture's id and the pixel position of each tile, in the order of `cut`."""
    if isinstance(side, str):
        return [picture_id]
    return [
        f"{picture_id}@x{x}y{y}"
        for y in range(0, shape[0] - side + 1, side)
        for x in range(0, shape[1] - side + 1, side)
    ]


def histograms(tiles: np.ndarray, colours: int) -> np.ndarray:
    """For each quantized tile, the share of its pixels in each colour."""
    places = tiles.reshape(len(tiles), -1) + np.arange(0, len(tiles) * colours, colours)[:, None]
    counts = np.bincount(places.ravel(), minlength=len(tiles) * colours)
    return counts.reshape(-1, colours) / tiles[0].size


def histogram_columns(colours: int) -> list[str]:
    return [f"colour_{place:02d}" for place in range(colours)]
