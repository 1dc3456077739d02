"""What the terminal and the report say about the labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from selflabel.labelling.checking import estimate_accuracy
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.labelling.sheets import thumbnails, with_cells

LEAST_CERTAIN, EXAMPLES_PER_CLASS, CLASSES_WITH_EXAMPLES, CONFUSIONS = 24, 8, 30, 10
CLASSES_NAMED, COLUMNS_SHOWN, CHARACTERS_SHOWN = 12, 8, 240


def tally(answers: pd.DataFrame) -> list[str]:
    """What the model answered and, where it also answered for labelled items, how well."""
    sizes = answers["label"][~answers["given"]].value_counts()
    shown = ", ".join(f"{name} ({size:,})" for name, size in sizes.head(CLASSES_NAMED).items())
    more = f" and {len(sizes) - CLASSES_NAMED:,} more classes" * (len(sizes) > CLASSES_NAMED)
    sentences = [f"The model labelled {sizes.sum():,} items{': ' * bool(shown)}{shown}{more}."]
    if len(both := answers[answers["given"] & (answers["guess"] != "")]):
        sentences.append(
            f"{len(both):,} items had a label already, and keep it. The model agrees with "
            f'{(both["label"] == both["guess"]).mean():.0%} of those; see the column "guess".'
        )
    return sentences


def verdict(
    answers: pd.DataFrame, labels: Labels, fit: Mapping[str, Any], settings: Mapping[str, Any]
) -> dict[str, list[str]]:
    """Sentences on how right the labels are: a `warning` that comes first, and the `accuracy`."""
    held_out = fit.get("held_out", {})
    right = sum(labels.given[item] == guess for item, guess in held_out.items())
    warning = (
        [
            f"The model is close to guessing: it got {right:,} of your {len(held_out):,} labels "
            f"right when each was hidden from it, and chance is {fit['chance']:.0%}. Do not rely "
            "on it. Add labels, and check that the data shows what tells the classes apart."
        ]
        if fit.get("near_chance")
        else []
    )
    guessed = answers[~answers["id"].isin(labels.given)]
    guesses = dict(zip(guessed["id"], guessed["guess"], strict=True)) if labels.checked else {}
    estimate = estimate_accuracy(
        guesses,
        labels.checked,
        settings["significance"],
        labels.class_sizes(),
        labels.skipped,
        settings["seed"],
    )
    if estimate:
        accuracy = estimate.sentences()
    elif answers["given"].all():
        accuracy = ["Every item has a given label, so there is nothing to check."]
    else:
        accuracy = ["The accuracy is not known yet, because no random items have been checked."]
    if held_out and not estimate and not warning:
        accuracy.append(
            f"As a rough guide, the model got {right:,} of your {len(held_out):,} labels right "
            f"({right / len(held_out):.0%}) when each was hidden from it. Those items are no "
            "random sample, so the others may fare better or worse."
        )
    if learned := labels.checked.keys() & labels.given.keys():
        accuracy.append(
            f"{len(learned):,} check(s) do not count, because their items also have a given label. "
            "If you gave those where the model was wrong, the other checks flatter it."
        )
    return {"warning": warning, "accuracy": accuracy}


def findings(
    items: Items, answers: pd.DataFrame, labels: Labels, fit: Mapping[str, Any]
) -> dict[str, Any]:
    """The tables and examples of the report."""
    found = answers[~answers["given"]].sort_values("confidence", kind="stable")
    counts = answers.groupby("label").agg(items=("id", "size"), given=("given", "sum"))
    counts["mean_confidence"] = found.groupby("label")["confidence"].mean()
    examples = {}
    for label in found["label"].value_counts().index[:CLASSES_WITH_EXAMPLES].sort_values():
        group = found[found["label"] == label]
        places = np.linspace(len(group) - 1, 0, min(len(group), EXAMPLES_PER_CLASS))
        examples[label] = _shown(items, group.iloc[places.round().astype(int)])
    unsure = _shown(items, found.head(LEAST_CERTAIN))
    weights = sorted(fit.get("view_weights", {}).items(), key=lambda pair: -pair[1])
    return {
        "total": len(answers),
        "given": int(answers["given"].sum()),
        "counts": counts.reset_index(),
        "confusions": _confusions(answers, labels, fit.get("held_out", {})),
        "examples": examples,
        "unsure": unsure,
        "thumbnails": thumbnails(items, pd.concat([unsure, *examples.values()])["id"].tolist()),
        "view_weights": pd.DataFrame(weights, columns=["view", "weight"]),
    }


def _confusions(answers: pd.DataFrame, labels: Labels, held_out: dict[str, str]) -> pd.DataFrame:
    checked = answers[answers["id"].isin(labels.checked.keys() - labels.given.keys())]
    pairs = pd.DataFrame(
        [(labels.given[item], guess, item) for item, guess in held_out.items()]
        + list(zip(checked["label"], checked["guess"], checked["id"], strict=True)),
        columns=["your_label", "taken_for", "id"],
    )
    wrong = pairs[pairs["your_label"] != pairs["taken_for"]].groupby(["your_label", "taken_for"])
    table = wrong.agg(items=("id", "size"), for_example=("id", "first")).reset_index()
    table.insert(3, "out_of", table["your_label"].map(pairs["your_label"].value_counts()))
    return table.sort_values("items", ascending=False, kind="stable").head(CONFUSIONS)


def _shown(items: Items, rows: pd.DataFrame) -> pd.DataFrame:
    """With the first cells of each row, texts first."""
    full = with_cells(rows[["id", "label", "confidence"]], items, rows.index)
    own = sorted(full.columns[3:], key=lambda name: name not in items.text_columns)
    return (
        full[[*full.columns[:3], *own[:COLUMNS_SHOWN]]]
        .map(
            lambda cell: (
                f"{cell[:CHARACTERS_SHOWN]} …"
                if isinstance(cell, str) and len(cell) > CHARACTERS_SHOWN
                else cell
            )
        )
        .assign(id=rows["id"])
    )
