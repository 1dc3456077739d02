rule embed_tiles:
    """One shard of the pictures: what the pretrained model sees in each tile, for `tile_views`."""
    input:
        pictures=rules.read_items.output.content,
        model="results/{name}/work/picture_model.txt",
    output:
        r"results/{name}/work/pretrained_tiles/{part,\d+}.npy",
    log:
        r"results/{name}/logs/embed_tiles.{part,\d+}.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("embed_tiles"),
        tile=lambda w: plan[w.name].tile,
        parts=studies.TILE_SHARDS,
        version=lambda w: plan.input_version(w.name, "picture_model"),
    script:
        "../../scripts/sweeps/embed_tiles.py"


rule cotraining_variant:
    """The co-training study under one variant's settings, named by their hash."""
    input:
        dataset=lambda w: plan.rows(w.name, studies.variant_by_key[w.variant]),
        pretrained=lambda w: expand(
            rules.embed_tiles.output, name=w.name, part=studies.tile_shards(w.variant)
        ),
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
