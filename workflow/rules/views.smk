rule download_model:
    """Fetch the pretrained model if it is not cached. This runs where there is a network."""
    input:
        LABELS_READ,
        views=rules.read_items.output.views,
    output:
        name="results/{name}/work/{kind}_model.txt",
        views="results/{name}/work/{kind}_views.npz",
    log:
        "results/{name}/logs/download_model.{kind}.log",
    localrule: True
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("download_model"),
        model=lambda w: getattr(settings, f"{w.kind}_model"),
        version=lambda w: plan.input_version(w.name, f"{w.kind}_model"),
        files=lambda w: plan[w.name].files_of(f"{w.kind}_model"),
        pictures=lambda w: plan.pick("colours") | {"tile": plan[w.name].tile},
    script:
        "../../scripts/views/download_model.py"


rule describe_items:
    """One shard of the pictures or texts as numbers. Those seen before come from a cache."""
    input:
        **item_files(),
        views=lambda w: plan.described(w.name)["views"],
    output:
        r"results/{name}/work/described/{shard,\d+}-of-{shards,\d+}.npy",
    log:
        r"results/{name}/logs/describe_items.{shard,\d+}-of-{shards,\d+}.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("describe_items"),
    script:
        "../../scripts/views/describe_items.py"


rule join_items:
    """The shards as one data set."""
    input:
        unpack(plain_table),
        about=rules.read_items.output.about,
        content=rules.read_items.output.content,
        views=lambda w: plan.described(w.name)["views"],
        shards=describing_shards,
    output:
        "results/{name}/work/described.npz",
    log:
        "results/{name}/logs/join_items.log",
    conda:
        "../../envs/labelling.yaml"
    params:
        code=code("join_items"),
    script:
        "../../scripts/views/join_items.py"
