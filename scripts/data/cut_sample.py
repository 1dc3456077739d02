from pathlib import Path

import numpy as np
from PIL import Image

from selflabel.io.folder import files_of
from selflabel.io.pictures import read_picture
from selflabel.jobs import logged
from selflabel.views.tiles import cut

SIDE = 85  # 36 tiles from each of the four photographs

with logged(snakemake.log[0]):
    tiles = np.concatenate([cut(read_picture(file), SIDE) for file in files_of("sample").values()])
    folder = Path(snakemake.output[0])
    folder.mkdir()
    for number, tile in enumerate(np.random.default_rng(0).permutation(tiles), start=1):
        Image.fromarray(tile).save(folder / f"{number:03d}.png")
