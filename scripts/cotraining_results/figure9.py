from selflabel.jobs import logged
from selflabel.reports.figures.confidence_maps import draw_confidence_maps
from selflabel.reports.figures.style import save_figure

with logged(snakemake.log[0]):
    save_figure(
        *draw_confidence_maps(snakemake.params.seed, snakemake.params.title), snakemake.output
    )
