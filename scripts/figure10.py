from selflabel.analysis.figures.accuracy import draw_accuracy
from selflabel.analysis.figures.style import save_figure
from selflabel.analysis.results import read_result
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    runs, ceilings = read_result(snakemake.input.runs), read_result(snakemake.input.ceilings)
    save_figure(*draw_accuracy(runs, ceilings, snakemake.params.title), snakemake.output)
