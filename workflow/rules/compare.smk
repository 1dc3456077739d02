rule compare_methods:
    """One shard: every method on every split, from one number of labels."""
    input:
        lambda w: plan.items(w.name),
    output:
        "results/{name}/work/compare/{labels}.json",
    log:
        "results/{name}/logs/compare_methods.{labels}.log",
    conda:
        "../../envs/learn.yaml"
    params:
        code=code("compare_methods"),
        settings=studies.compare_settings(),
    script:
        "../../scripts/compare/compare_methods.py"


rule collect_comparison:
    """The shards as one long table."""
    input:
        lambda w: expand(
            rules.compare_methods.output, name=w.name, labels=usable_label_counts(plan[w.name])
        ),
    output:
        runs="results/{name}/compare/runs.csv",
    log:
        "results/{name}/logs/collect_comparison.log",
    localrule: True
    conda:
        "../../envs/tables.yaml"
    params:
        code=code("collect_comparison"),
    script:
        "../../scripts/compare/collect_comparison.py"
