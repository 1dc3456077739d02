rule palette:
    """The colours to which pictures are reduced."""
    input:
        LABELS_READ,
        pictures=rules.read_items.output.content,
    output:
        "results/{name}/work/{palette}/palettes.npys",
    log:
        "results/{name}/logs/palette.{palette}.log",
    conda:
        "../../envs/pictures.yaml"
    params:
        code=code("palette"),
        seed=settings.seed,
    script:
        "../../scripts/features/palette.py"


rule quantize:
    """Each pixel as its nearest palette colour."""
    input:
        pictures=rules.read_items.output.content,
        palettes=rules.palette.output[0],
    output:
        "results/{name}/work/{palette}/quantized.npys",
    log:
        "results/{name}/logs/quantize.{palette}.log",
    conda:
        "../../envs/pictures.yaml"
    params:
        code=code("quantize"),
    script:
        "../../scripts/features/quantize.py"


rule cut_tiles:
    """Square tiles, each with its picture and position."""
    input:
        pictures=rules.read_items.output.content,
        quantized=rules.quantize.output[0],
        palettes=rules.palette.output[0],
    output:
        tiles="results/{name}/work/{palette}/tiles.npys",
        listing="results/{name}/work/{palette}/tiles.json",
    log:
        "results/{name}/logs/cut_tiles.{palette}.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("cut_tiles"),
        tile=lambda w: plan[w.name].tile,
    script:
        "../../scripts/features/cut_tiles.py"


rule correlogram:
    """The first view: eight features of which colours touch."""
    input:
        **rules.cut_tiles.output,
    output:
        "results/{name}/work/{palette}/correlogram.npy",
    log:
        "results/{name}/logs/correlogram.{palette}.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("correlogram"),
    script:
        "../../scripts/features/correlogram.py"


rule histogram:
    """The second view: each colour's share."""
    input:
        **rules.cut_tiles.output,
    output:
        "results/{name}/work/{palette}/histogram.npy",
    log:
        "results/{name}/logs/histogram.{palette}.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("histogram"),
    script:
        "../../scripts/features/histogram.py"


rule join_views:
    """Both views of every tile as one data set."""
    input:
        listing=rules.cut_tiles.output.listing,
        correlogram=rules.correlogram.output[0],
        histogram=rules.histogram.output[0],
    output:
        "results/{name}/work/{palette}/tiles.npz",
    log:
        "results/{name}/logs/join_views.{palette}.log",
    conda:
        "../../envs/core.yaml"
    params:
        code=code("join_views"),
    script:
        "../../scripts/features/join_views.py"


rule features_table:
    """The features, for other programs."""
    input:
        lambda w: plan.rows(w.name),
    output:
        "results/{name}/features.csv",
    log:
        "results/{name}/logs/features_table.log",
    conda:
        "../../envs/tables.yaml"
    params:
        code=code("features_table"),
        group=lambda w: "group" if plan[w.name].is_table else "picture",
    script:
        "../../scripts/features/features_table.py"
