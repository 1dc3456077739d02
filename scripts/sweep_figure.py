from selflabel.analysis.figures.style import save_figure
from selflabel.analysis.figures.sweep import draw_sweep
from selflabel.analysis.sweep_runs import load_sweep
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    runs, skipped = load_sweep(snakemake.params.sweep, snakemake.input)
    save_figure(*draw_sweep(runs, skipped, snakemake.params.sweep), snakemake.output)
