rule cotraining_variant:
    """The co-training study under one variant's settings, named by their hash."""
    input:
        lambda w: plan.rows(w.name, studies.variant_by_key[w.variant]),
    output:
        "results/{name}/work/variants/{variant}.json",
    log:
        "results/{name}/logs/cotraining_variant.{variant}.log",
    conda:
        "../../envs/learn.yaml"
    params:
        code=code("cotraining_variant"),
        settings=lambda w: studies.variant_by_key[w.variant],
    script:
        "../../scripts/sweeps/cotraining_variant.py"


rule selftraining_variant:
    """Self-training under one variant's settings, named by their hash."""
    input:
        lambda w: expand(
            rules.book_set.output.data, dataset=studies.variant_by_key[w.variant]["datasets"]
        ),
    output:
        "results/selftraining/work/variants/{variant}.json",
    log:
        "results/selftraining/logs/selftraining_variant.{variant}.log",
    conda:
        "../../envs/learn.yaml"
    params:
        code=code("selftraining_variant"),
        settings=lambda w: studies.variant_by_key[w.variant],
    script:
        "../../scripts/sweeps/selftraining_variant.py"
