from selflabel.io.pictures import read_picture
from selflabel.jobs import logged
from selflabel.progress import progress
from selflabel.storage import load_each, save_each
from selflabel.views.palette import quantize

with logged(snakemake.log[0]):
    pictures = map(read_picture, progress(snakemake.params.pictures.values(), "Quantizing"))
    save_each(map(quantize, pictures, load_each(snakemake.input.palettes)), snakemake.output[0])
