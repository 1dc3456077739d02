from selflabel.jobs import logged
from selflabel.storage import save_each
from selflabel.views.palettes_of_files import palettes_for

with logged(snakemake.log[0]):
    kind, colours = snakemake.wildcards.palette.split("-")
    files = list(snakemake.params.pictures.values())
    save_each(palettes_for(files, kind, int(colours), snakemake.params.seed), snakemake.output[0])
