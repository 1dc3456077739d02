from selflabel.jobs import logged
from selflabel.reports.figures.curves import draw_curves
from selflabel.reports.figures.style import save_figure
from selflabel.reports.results import read_result

with logged(snakemake.log[0]):
    save_figure(
        *draw_curves(read_result(snakemake.input.runs), snakemake.params.title), snakemake.output
    )
