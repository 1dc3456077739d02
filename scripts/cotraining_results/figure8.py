from selflabel.jobs import logged
from selflabel.reports.figures.projection import draw_projection
from selflabel.reports.figures.style import save_figure

with logged(snakemake.log[0]):
    save_figure(*draw_projection(snakemake.params.seed, snakemake.params.title), snakemake.output)
