from selflabel.io.folder import Listing
from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.storage import load_each, save_each
from selflabel.views.tiles import cut, tile_ids

with logged(snakemake.log[0]):
    tile = snakemake.params.tile
    save_each(
        (cut(picture, tile) for picture in load_each(snakemake.input.quantized)),
        snakemake.output.tiles,
    )
    names = Listing.load(snakemake.input.pictures).checksums
    pictures = zip(names, load_each(snakemake.input.quantized), strict=True)
    ids = {name: tile_ids(name, picture.shape, tile) for name, picture in pictures}
    colours = max(map(len, load_each(snakemake.input.palettes)))
    save_json({"colours": colours, "ids": ids}, snakemake.output.listing)
