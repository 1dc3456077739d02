from selflabel.jobs import logged
from selflabel.reports.figures.kernels import draw_confidence_maps
from selflabel.reports.figures.style import save_figure

with logged(snakemake.log[0]):
    seed = snakemake.params.seed
    save_figure(draw_confidence_maps, seed, params=snakemake.params, files=snakemake.output)
