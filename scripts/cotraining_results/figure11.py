from selflabel.jobs import logged
from selflabel.reports.figures.conditions import draw_change
from selflabel.reports.figures.style import save_figure
from selflabel.reports.results import read_result

with logged(snakemake.log[0]):
    runs = read_result(snakemake.input.runs)
    save_figure(draw_change, runs, params=snakemake.params, files=snakemake.output)
