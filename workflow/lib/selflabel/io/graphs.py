"""Builds the ONNX graph of a DINOv2 or a BERT model from its maker's weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
ATTENTION = ("query", "key", "value")


def build_graph(weights: Path, config: dict[str, Any], shape: tuple[int, int]) -> bytes:
    """A graph for one item at a time. `shape` is a picture's height and width."""
    graph = _Graph(load_file(weights), config)
    if config["model_type"] == "dinov2":
        source = helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, [1, 3, *shape])
        result = _dinov2(graph, shape)
    else:
        source = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
        result = _bert(graph)
    output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
    body = helper.make_graph(graph.nodes, "model", [source], [output], graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(body, ir_version=8, opset_imports=versions).SerializeToString()


def eight_bit(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and a scale for each column.

    Processors without VNNI multiply two neighbouring rows by inputs of up to 255 and add them in
    16 bits. That sum cannot overflow if the two weights add up to at most 128.
    """
    largest = np.abs(np.vstack([weights, weights[::2] + weights[1::2]])).max(axis=0)
    scales = np.where(largest > 0, largest / 127, 1)
    return np.round(weights / scales).astype(np.int8), scales


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any]) -> None:
        self.weights = {name: values.astype(np.float32) for name, values in weights.items()}
        self.config = config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray | list[int], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, values: np.ndarray | list[int]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def layer(self, name: str) -> Sequence[np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def norm(self, x: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.add("LayerNormalization", x, *self.layer(name), epsilon=epsilon)

    def linear(self, x: str, name: str, scale: str = "") -> str:
        """In 8 bits. `scale` gives each token a scale of its own."""
        add, (weights, bias) = self.add, self.layer(name)
        # In 8 bits, DINOv2's first layer would blur the differences within a plain background.
        if self.config["model_type"] == "dinov2" and ".layer.0." in name:
            return add("Add", add("MatMul", x, weights.T), bias)
        if not scale:
            return add("DynamicQuantizeMatMul", x, *eight_bit(weights.T), "", bias, domain=FUSED)
        x = add("DynamicQuantizeMatMul", add("Div", x, scale), *eight_bit(weights.T), domain=FUSED)
        return add("Add", add("Mul", x, scale), bias)

    def attention(self, queries: str, tokens: str, name: str, last: str) -> str:
        sources = zip((queries, tokens, tokens), ATTENTION, strict=True)
        parts = [self.linear(x, f"{name}.{part}") for x, part in sources]
        heads = self.config["num_attention_heads"]
        mixed = self.add("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
        return self.linear(mixed, last)

    def perceptron(self, x: str, first: str, second: str) -> str:
        x = self.add("Gelu", self.linear(x, first), domain=FUSED)
        # A few tokens have huge values here, which would set the 8-bit scale for all.
        scale = self.add("Max", self.add("ReduceMax", x, axes=[-1]), np.array([0.5], np.float32))
        return self.linear(x, second, scale)


def _dinov2(graph: _Graph, shape: tuple[int, int]) -> str:
    """The class token (Oquab et al., 2023)."""
    add, weights = graph.add, graph.weights
    patch, layers = graph.config["patch_size"], graph.config["num_hidden_layers"]
    positions = weights["embeddings.position_embeddings"][0]
    width, side = positions.shape[1], round(len(positions) ** 0.5)
    sizes = [1, width, shape[0] // patch, shape[1] // patch]
    grid = add("Resize", positions[1:].T.reshape(1, width, side, side), "", "", sizes, mode="cubic")
    projection = graph.layer("embeddings.patch_embeddings.projection")
    x = add("Add", add("Conv", "pixel_values", *projection, strides=[patch, patch]), grid)
    x = add("Transpose", add("Reshape", x, [1, width, -1]), perm=[0, 2, 1])
    x = add("Concat", weights["embeddings.cls_token"] + positions[0], x, axis=1)
    for number in range(layers):
        at = f"encoder.layer.{number}."
        queries = tokens = graph.norm(x, at + "norm1")
        if number == layers - 1:  # Nothing reads the patches after this.
            x, queries = (add("Gather", each, [0], axis=1) for each in (x, tokens))
        y = graph.attention(
            queries, tokens, at + "attention.attention", at + "attention.output.dense"
        )
        x = add("Add", x, add("Mul", y, weights[at + "layer_scale1.lambda1"]))
        y = graph.perceptron(graph.norm(x, at + "norm2"), at + "mlp.fc1", at + "mlp.fc2")
        x = add("Add", x, add("Mul", y, weights[at + "layer_scale2.lambda1"]))
    return graph.norm(x, "layernorm")


def _bert(graph: _Graph) -> str:
    """A vector for each token (Devlin et al., 2019)."""
    add = graph.add
    words, positions, types = (
        graph.weights[f"embeddings.{part}_embeddings.weight"]
        for part in ("word", "position", "token_type")
    )
    used = add("Slice", positions + types[0], [0], add("Shape", "input_ids", start=1))
    x = graph.norm(add("Add", add("Gather", words, "input_ids"), used), "embeddings.LayerNorm")
    for number in range(graph.config["num_hidden_layers"]):
        at = f"encoder.layer.{number}."
        y = graph.attention(x, x, at + "attention.self", at + "attention.output.dense")
        x = graph.norm(add("Add", x, y), at + "attention.output.LayerNorm")
        y = graph.perceptron(x, at + "intermediate.dense", at + "output.dense")
        x = graph.norm(add("Add", x, y), at + "output.LayerNorm")
    return x
