"""ONNX models so small that their output can be worked out by hand."""

import json

import numpy as np
import onnx
from onnx import numpy_helper, parser

WORDS = ["[UNK]", "[CLS]", "[SEP]", "a", "oak", "elm"]


def _save(folder, graph, files, constants=()):
    model = parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {graph}')
    model.graph.initializer.extend(constants)
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "model.onnx")
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def picture_model(folder, preprocessor=None, sides="h, w"):
    """Its maps are its input, so a picture's vector is its mean colour after preprocessing."""
    graph = f"m (float[n, 3, {sides}] pixels) => (float[n, 3, h, w] y) {{ y = Identity(pixels) }}"
    return _save(folder, graph, {"preprocessor_config.json": preprocessor} if preprocessor else {})


def text_model(folder, files=None):
    """Each token's vector marks its place in `WORDS`, so a text's vector counts its tokens."""
    tokenizer = {
        "version": "1.0",
        "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0},
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: place for place, word in enumerate(WORDS)},
        },
    }
    graph = """m (int64[n, t] input_ids, int64[n, t] attention_mask) => (float[n, t, 6] y) {
        kept = Mul(input_ids, attention_mask)
        y = Gather(table, kept)
    }"""
    table = numpy_helper.from_array(np.eye(len(WORDS), dtype=np.float32), "table")
    return _save(folder, graph, {"tokenizer.json": tokenizer} | (files or {}), [table])
