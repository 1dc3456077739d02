from selflabel.analysis.figures.confidence_maps import draw_confidence_maps
from selflabel.analysis.figures.style import save_figure
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    save_figure(
        *draw_confidence_maps(snakemake.params.seed, snakemake.params.title), snakemake.output
    )
