from selflabel.analysis.figures.curves import draw_curves
from selflabel.analysis.figures.style import save_figure
from selflabel.analysis.results import read_result
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    save_figure(
        *draw_curves(read_result(snakemake.input.runs), snakemake.params.title), snakemake.output
    )
