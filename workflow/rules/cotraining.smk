rule corpus:
    """The labelled rows, scaled, with each view's kernel width."""
    input:
        lambda w: plan.rows(w.name),
    output:
        "results/{name}/work/corpus.npz",
    log:
        "results/{name}/logs/corpus.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("corpus"),
        settings=studies.study("scaling"),
    script:
        "../../scripts/cotraining/corpus.py"


rule typicalness:
    """How typical each row is of its class, in each view."""
    input:
        corpus=rules.corpus.output[0],
    output:
        "results/{name}/work/typicalness.npy",
    log:
        "results/{name}/logs/typicalness.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("typicalness"),
        seed=settings.seed,
    script:
        "../../scripts/cotraining/typicalness.py"


rule bags:
    """The typical and the untypical rows."""
    input:
        corpus=rules.corpus.output[0],
        typicalness=rules.typicalness.output[0],
    output:
        bags="results/{name}/work/bags.npz",
        sizes="results/{name}/work/bags.json",
    log:
        "results/{name}/logs/bags.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("bags"),
        settings=studies.study(*BAGS),
    script:
        "../../scripts/cotraining/bags.py"


rule ceilings:
    """What one kind of learner reaches on random sets of labels."""
    input:
        corpus=rules.corpus.output[0],
    output:
        "results/{name}/work/ceilings.{learner}.json",
    log:
        "results/{name}/logs/ceilings.{learner}.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("ceilings"),
        settings=lambda w: studies.ceiling_settings(w.learner),
    script:
        "../../scripts/cotraining/ceilings.py"


rule run_conditions:
    """One shard: all runs of one condition, or of several with shard_by."""
    input:
        corpus=rules.corpus.output[0],
        bags=rules.bags.output.bags,
    output:
        "results/{name}/work/shards/{shard}.json",
    log:
        "results/{name}/logs/shards/{shard}.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("run_conditions"),
        settings=lambda w: studies.shard_settings(w.shard),
    script:
        "../../scripts/cotraining/run_conditions.py"


rule collect_runs:
    """The shards as one long table, in an order that shard_by does not change."""
    input:
        corpus=rules.corpus.output[0],
        shards=lambda w: expand(rules.run_conditions.output, name=w.name, shard=plan.shards(w.name)),
        ceilings=expand(rules.ceilings.output, learner=["svm", "knn"], allow_missing=True),
    output:
        runs="results/{name}/cotraining/runs.csv",
        ceilings="results/{name}/cotraining/ceilings.csv",
    log:
        "results/{name}/logs/collect_runs.log",
    localrule: True
    conda:
        "../../envs/tables.yaml"
    params:
        code=code("collect_runs"),
    script:
        "../../scripts/cotraining/collect_runs.py"
