from pathlib import Path

import numpy as np

from selflabel.io.folder import Listing
from selflabel.io.pictures import read_picture
from selflabel.jobs import logged
from selflabel.views.pretrained import PictureModel
from selflabel.views.tiles import cut

with logged(snakemake.log[0]):
    listing, params = Listing.load(snakemake.input.pictures), snakemake.params
    ids = np.array_split(np.array(list(listing.paths)), params.parts)[int(snakemake.wildcards.part)]
    pictures = (read_picture(file, levels=listing.levels) for file in listing.files(ids.tolist()))
    tiles = (tile for picture in pictures for tile in cut(picture, params.tile))
    model = PictureModel(Path(snakemake.input.model).read_text(encoding="utf-8"))
    np.save(snakemake.output[0], model.transform(tiles))
