import re

import pandas as pd
import pytest
import yaml
from scipy.stats import ttest_rel

from checkouts import ROOT, run


def test_the_manuals_sweep_runs_beside_ours_and_an_impossible_one_says_why(fresh):
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/sweeps.md").read_text(), re.S)[1]
    ours = yaml.safe_load((ROOT / "config/config.yaml").read_text())["sweeps"]
    kept = {"unseen_pictures", "selftraining_labels"}
    sweeps = dict.fromkeys(ours.keys() - kept) | yaml.safe_load(example)["sweeps"]
    (fresh / "mine.yaml").write_text(yaml.safe_dump({"sweeps": sweeps}))
    (fresh / "photos/moss/1.png").unlink()
    small = ["data=photos", "tile=8", "runs=3", "splits=2", "selftraining={datasets: [Digit1]}"]

    run(fresh, "sweeps", "--configfile", "mine.yaml", "--config", *small)

    results = fresh / "results/photos/sweeps"
    effects = pd.read_csv(results / "tables/buffer.csv")
    assert set(effects["variant"]) == {"buffer_size = 10", "buffer_size = 100"}
    assert set(effects["test"]) == {"paired"}
    runs = pd.read_csv(results / "runs/buffer.csv").query("learner == 'joint' and round == 5")
    by_run = runs.pivot_table("accuracy", "run", "variant")
    overall = effects.query("part == 'all starts' and measure == 'accuracy'").set_index("variant")
    for variant in ("buffer_size = 10", "buffer_size = 100"):
        theirs = ttest_rel(by_run[variant], by_run["buffer_size = 20"]).confidence_interval()
        assert overall.loc[variant, ["low", "high"]].tolist() == pytest.approx(list(theirs))
    fewer = pd.read_csv(results / "tables/selftraining_labels.csv")
    assert set(fewer.query("against == 'first variant'")["test"]) == {"unpaired"}
    page = (results / "report.html").read_text()
    assert "Does the size of the buffer matter?" in page
    assert "photos, with 2 views" in page
    assert "comes from a single picture" in page
    assert "Not answered by this data: unseen_pictures." in (results / "summary.txt").read_text()
