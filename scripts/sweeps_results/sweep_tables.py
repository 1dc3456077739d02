from selflabel.io.spreadsheets import write_csv
from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.reports.sweep_runs import load_sweep
from selflabel.reports.sweeps import answer, effects
from selflabel.reports.table_formats import write_tables

with logged(snakemake.log[0]):
    sweep, significance = snakemake.params.sweep, snakemake.params.significance
    runs, skipped = load_sweep(sweep, snakemake.input)
    table = effects(runs, sweep, significance)
    write_csv(runs, snakemake.output.runs)
    write_tables({"sweep": table}, snakemake.output)
    save_json(sweep | answer(runs, table, sweep) | {"skipped": skipped}, snakemake.output.answer)
