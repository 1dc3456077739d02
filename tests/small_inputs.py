"""Settings and data that the deployment tests share."""

import json

import pandas as pd
import yaml

from checkouts import ROOT, make_pictures

# For each class, a labelled sentence and one without a label that shares no telling word with it.
TOPICS = {
    "pets": ("The dog barked at our cat and ran to its bowl.", "My puppy chases kittens."),
    "money": ("The bank charged a fee for the loan payment.", "Interest on credit costs dollars."),
    "weather": ("Heavy rain and wind will reach the coast.", "Tomorrow looks stormy, then snowy."),
}


def few_sweeps():
    """The setting that leaves one sweep of each study."""
    sweeps = dict.fromkeys(yaml.safe_load((ROOT / "config/config.yaml").read_text())["sweeps"])
    del sweeps["choosing_labels"], sweeps["selftraining_labels"]
    return f"sweeps={json.dumps(sweeps)}"


def make_items(folder, kind):
    """Enough pictures or texts for two shards, of which three have no label. Gives the settings."""
    if kind == "pictures":
        pictures = make_pictures(folder / "pictures", classes=TOPICS, each=5)
        for name in TOPICS:
            (pictures / name / "4.png").rename(pictures / f"{len(name)}.png")
        return ["data=pictures"]
    rows = [
        (f"{name}{day}", f"Day {day}. " + f"{sentence} " * 25, name)
        for name, (sentence, _) in TOPICS.items()
        for day in range(12)
    ]
    rows += [(str(len(name)), other, "") for name, (_, other) in TOPICS.items()]
    pd.DataFrame(rows, columns=["id", "text", "label"]).to_csv(folder / "texts.csv", index=False)
    return ["data=texts.csv", "text_columns=[text]"]


def assert_labelled(folder, kind):
    results = folder / "results" / kind
    labels = pd.read_csv(results / "labels.csv", dtype=str).set_index("id")["label"]
    ending = ".png" if kind == "pictures" else ""
    assert [labels[f"{len(name)}{ending}"] for name in TOPICS] == list(TOPICS)
    assert "@" in next(results.glob("work/*_model.txt")).read_text()  # a pinned pretrained model
