from selflabel.io.folder import Listing
from selflabel.io.pictures import read_picture
from selflabel.jobs import logged
from selflabel.storage import load_each, save_each
from selflabel.views.palette import quantize

with logged(snakemake.log[0]):
    listing = Listing.load(snakemake.input.pictures)
    pictures = (read_picture(file, levels=listing.levels) for file in listing.files())
    save_each(map(quantize, pictures, load_each(snakemake.input.palettes)), snakemake.output[0])
