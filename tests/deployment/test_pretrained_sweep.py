import re

import numpy as np
import pandas as pd
import yaml

from checkouts import ROOT, run
from selflabel.dataset import Dataset
from selflabel.io.pictures import read_picture
from selflabel.views.pretrained import PictureModel
from tiny_models import picture_model


def test_the_sweep_gives_each_tile_its_own_vector_and_cotrains_on_it(fresh):
    ours = yaml.safe_load((ROOT / "config/config.yaml").read_text())["sweeps"]
    (fresh / "only.yaml").write_text(yaml.safe_dump({"sweeps": dict.fromkeys(ours)}))
    picture_model(fresh / "model")
    files = ["only.yaml", str(ROOT / "config/pretrained_sweep.yaml")]
    small = ["data=photos", "tile=8", "runs=2", "picture_model=./model"]

    run(fresh, "sweeps", "--configfile", *files, "--config", *small)

    results = fresh / "results/photos"
    tiles = []
    for name in Dataset.load(results / "work/kmeans-32/tiles.npz").ids:
        picture, x, y = re.fullmatch(r"(.*)@x(\d+)y(\d+)", name).groups()
        tiles.append(read_picture(fresh / "photos" / picture)[int(y) :, int(x) :][:8, :8])
    vectors = np.vstack([np.load(file) for file in sorted(results.glob("work/pretrained_tiles/*"))])
    np.testing.assert_array_equal(vectors, PictureModel(str(fresh / "model")).transform(tiles))
    runs = pd.read_csv(results / "sweeps/runs/pretrained_view.csv")
    assert runs.groupby("variant", sort=False)["learner"].nunique().tolist() == [3, 3, 3, 4]
