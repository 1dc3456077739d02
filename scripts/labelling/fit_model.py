from selflabel.dataset import Dataset
from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.labelling.labels import Labels
from selflabel.labelling.model import fit_model
from selflabel.storage import load_state

with logged(snakemake.log[0]):
    labels, views = Labels.load(snakemake.input.labels), load_state(snakemake.input.views)
    dataset = Dataset.load(snakemake.input.dataset)
    model, about = fit_model(
        dataset, labels, views, snakemake.params.method, snakemake.params.settings
    )
    model.save(snakemake.output.model)
    save_json(about, snakemake.output.about)
