from selflabel.io.versions import load_record, record_outputs, save_json
from selflabel.jobs import logged
from selflabel.labelling.checking import draw_for_checking
from selflabel.labelling.items import Items, results_folder
from selflabel.labelling.labels import Labels
from selflabel.labelling.sheets import write_sheets

with logged(snakemake.log[0]):
    items, labels = Items.load(snakemake.input), Labels.load(snakemake.input.labels)
    settings, folder = snakemake.params.settings, results_folder(snakemake.output[0])
    unlabelled = {item: row for row, item in enumerate(items.ids) if item not in labels.given}
    drawn = draw_for_checking(unlabelled, settings["check_count"], settings["seed"])
    rows = [unlabelled[item] for item in drawn if item not in labels.checked]
    # Once items are added the draw changes, but checks of an earlier one still count.
    history = folder / "history" / "drawn.json"
    contents = items.checksums_of(rows)
    pairs = {*map(tuple, load_record(history).get("items", []))}
    save_json(
        {"items": sorted(pairs | {*zip([items.ids[r] for r in rows], contents, strict=True)})},
        history,
    )
    files = (
        write_sheets(items, rows, list(labels.class_sizes()), folder, "to_check") if rows else []
    )
    record_outputs(files, folder / "work/versions/to_check.json", snakemake.params.version)
    save_json([file.name for file in files], snakemake.output[0])
