from selflabel.jobs import logged
from selflabel.reports.figures.conditions import draw_accuracy
from selflabel.reports.figures.style import save_figure
from selflabel.reports.results import read_result

with logged(snakemake.log[0]):
    runs, ceilings = read_result(snakemake.input.runs), read_result(snakemake.input.ceilings)
    save_figure(draw_accuracy, runs, ceilings, params=snakemake.params, files=snakemake.output)
