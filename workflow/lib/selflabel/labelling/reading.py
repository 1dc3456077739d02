"""The one reading of the user's table or folder. What it finds, later jobs get from work/."""

from pathlib import Path
from typing import Any

from selflabel.errors import InputError
from selflabel.io.folder import Listing
from selflabel.io.pictures import deep_levels, picture_size
from selflabel.io.spelling import folded
from selflabel.storage import save_state

PICTURE_VIEWS = ["correlogram", "histogram"]  # of the studies
SAMPLE_NOTE = (
    "These are four sample photographs from scikit-image. For the thesis's own pictures, which it "
    'downloads, run the target "thesis".'
)


def read_pictures(
    data: str, files: dict[str, str], checksums: dict[str, str], views: dict[str, Any], output: Any
) -> dict[str, Any]:
    """`views` are a model's, or empty. Returns what planning needs to know."""
    sizes = [list(picture_size(file)) for file in files.values()]
    levels = views.get("state", {}).get("levels") or deep_levels(list(files.values()))
    listing = Listing(data, {name: checksums[name] for name in files}, sizes, levels)
    save_state(vars(listing), output.content)
    state = views.get("state", {}) | {"levels": levels}
    save_state({"is_table": False, "pretrained": "none"} | views | {"state": state}, output.views)
    notes = (
        [f"In pictures of more than 8 bits, {levels[0]:g} is black and {levels[1]:g} is white."]
        if levels
        else []
    )
    notes += [SAMPLE_NOTE] * (data == "sample")
    return {"count": len(files), "views": PICTURE_VIEWS, "text_columns": [], "notes": notes}


def read_rows(
    path: str, settings: dict[str, Any], views: dict[str, Any], output: Any
) -> dict[str, Any]:
    """Likewise for a table, which also gets all its features but the pretrained ones."""
    # Not at the top: the studies on pictures start faster without pandas and scikit-learn.
    from selflabel.dataset import Dataset
    from selflabel.io.tables import read_table
    from selflabel.views.tables import TableViews

    try:
        if views:
            fitted = TableViews.from_state(views["state"] | {"text_model": "none"})
            own = {key: name for key, name in settings.items() if name not in (None, "label")}
            table = read_table(
                path, **views["columns"] | own, number_columns=fitted.number_columns_
            )
        else:
            table = read_table(path, **settings)
            fitted = TableViews(settings["views"], settings["text_columns"], "none").fit(
                table.cells
            )
        if any(table.labels) and {"given", "confidence"} <= set(map(folded, table.cells)):
            raise InputError(
                "this is a table of results, and most of its labels are guesses. Name the original "
                "table in data=, and this file in labels=."
            )
        X = fitted.transform(table.cells)
    except InputError as error:
        named = str(error).startswith((path, Path(path).name))
        raise InputError(str(error) if named else f"{path}: {error}") from None
    table.save(output.content)
    names = list(fitted.get_feature_names_out())
    Dataset.unlabelled(table.ids, X, names, fitted.views_, table.groups).save(output.table)
    columns = {key: settings[key] for key in ("id_column", "label_column")}
    new = {"is_table": True, "pretrained": "none", "state": fitted.state(), "columns": columns}
    save_state(views or new, output.views)
    texts = list(fitted.text_columns_)
    return {
        "count": len(table.ids),
        "views": list(fitted.views_),
        "text_columns": texts,
        "characters": int(
            sum(table.cells[name].dropna().astype(str).str.len().sum() for name in texts)
        ),
        "notes": [*table.notes, *([] if views else fitted.notes_)],
    }
