from selflabel.jobs import logged
from selflabel.reports.figures.kernels import draw_projection
from selflabel.reports.figures.style import save_figure

with logged(snakemake.log[0]):
    seed = snakemake.params.seed
    save_figure(draw_projection, seed, params=snakemake.params, files=snakemake.output)
