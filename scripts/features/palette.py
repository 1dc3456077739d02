from selflabel.io.folder import Listing
from selflabel.io.pictures import read_picture
from selflabel.jobs import logged
from selflabel.storage import save_each
from selflabel.views.palette import palettes_for

with logged(snakemake.log[0]):
    kind, colours = snakemake.wildcards.palette.split("-")
    listing = Listing.load(snakemake.input.pictures)
    pictures = (read_picture(file, levels=listing.levels) for file in listing.files())
    palettes = palettes_for(pictures, len(listing.sizes), kind, int(colours), snakemake.params.seed)
    save_each(palettes, snakemake.output[0])
