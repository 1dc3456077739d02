from selflabel.analysis.figures.projection import draw_projection
from selflabel.analysis.figures.style import save_figure
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    save_figure(*draw_projection(snakemake.params.seed, snakemake.params.title), snakemake.output)
