# selflabel: learning from a handful of labels. README.md lists the targets.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/running.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/views.smk"
include: "workflow/rules/cotraining.smk"
include: "workflow/rules/cotraining_results.smk"
include: "workflow/rules/selftraining.smk"
include: "workflow/rules/selftraining_results.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/sweeps_results.smk"
include: "workflow/rules/labelling.smk"
include: "workflow/rules/compare.smk"
include: "workflow/rules/compare_results.smk"


rule all:
    """Both papers' studies."""
    default_target: True
    input:
        *targets.both_studies(plan, workflow.output_settings.dryrun),


rule thesis:
    """Download VisTex, and run the co-training study on it."""
    input:
        *targets.thesis(plan),


rule features:
    """Pictures to tiles to features.csv."""
    input:
        *targets.features(plan),


rule cotraining:
    """The thesis's study of the first labels."""
    input:
        *targets.cotraining(plan),


rule selftraining:
    """The paper's study of self-training, on its five sets."""
    input:
        *targets.selftraining(plan),


rule sweeps:
    """The questions that the papers leave open."""
    input:
        *targets.sweeps(plan),


rule suggest:
    """Which items to label."""
    input:
        *targets.suggest(plan),


rule annotate:
    """Label items in the browser, and then the rest."""
    input:
        *targets.annotate(plan),


rule label:
    """Label every item from the few labels given."""
    input:
        *targets.label(plan),


rule predict:
    """Label new items with a model that `label` wrote."""
    input:
        *targets.predict(plan),


rule sort:
    """Copy the pictures into a folder for each class."""
    input:
        *targets.sort(plan),


rule compare:
    """Every method against the baselines, on labelled data."""
    input:
        *targets.compare(plan),
