"""A network or a graph as an ONNX model. Needs the `onnx` package."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from brain.activations import ELEMENTWISE
from brain.errors import InputError, check_finite
from brain.graph import Graph
from brain.network import Network
from brain.tracing import Traced

OPSET, IR_VERSION = 17, 8  # old enough for any runtime in use
_OPERATORS = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "minimum": "Min",
    "maximum": "Max",
    "absolute": "Abs",
    "exp": "Exp",
    "tanh": "Tanh",
}


@dataclass
class _Graph:
    nodes: list[onnx.NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)

    def node(self, operator: str, *operands: Any, **attributes: Any) -> "_Tensor":
        inputs = [x.name if isinstance(x, _Tensor) else self._constant(x) for x in operands]
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return _Tensor(self, name)

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(
            numpy_helper.from_array(check_finite("weights", value, np.float32), name)
        )
        return name


@dataclass(eq=False)
class _Tensor(Traced):
    graph: _Graph
    name: str

    def apply(self, operation: str, *operands: Self | float) -> Any:
        if operation == "log1p":
            return self.graph.node("Log", self + 1.0)
        return self.graph.node(_OPERATORS[operation], *operands)


def to_onnx(network: Network | Graph) -> onnx.ModelProto:
    """A float32 model from "input", (batch, inputs), to "output", (batch, outputs)."""
    graph = _Graph()
    if isinstance(network, Graph):
        widths = network.layout.inputs, network.layout.outputs
        _write_nodes(network, _Tensor(graph, "input"))
    else:
        widths = network.sizes[0], network.sizes[-1]
        _write_layers(network, _Tensor(graph, "input"))
    graph.nodes[-1].output[0] = "output"
    inputs, outputs = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])]
        for name, width in zip(("input", "output"), widths, strict=True)
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="dinoevo",
    )
    helper.set_model_props(
        model, {key: json.dumps(value) for key, value in network.metadata.items()}
    )
    return model


def _write_layers(network: Network, values: _Tensor) -> None:
    activations = [network.activation] * (len(network.sizes) - 2) + [network.output_activation]
    for (matrix, biases), name in zip(network.layers(), activations, strict=True):
        values = _dense(values, matrix, biases, name)


def _write_nodes(network: Graph, values: _Tensor) -> None:
    """Each hidden node is a layer of one unit, which joins the values that later ones read."""
    if network.has_loops:
        raise InputError("a graph with loops cannot be exported as ONNX, since it needs a memory")
    layout, (hidden, weights, _) = network.layout, network.in_use().genome
    biases, links = weights[:, layout.inputs], np.delete(weights, layout.inputs, axis=1)
    count, outputs = int(np.count_nonzero(hidden)), slice(layout.max_hidden, None)
    for node in range(count):
        matrix = links[[node], : layout.inputs + node]
        unit = _dense(values, matrix, biases[[node]], layout.activation)
        values = values.graph.node("Concat", values, unit, axis=1)
    matrix = links[outputs, : layout.inputs + count]
    _dense(values, matrix, biases[outputs], layout.output_activation)


def _dense(values: _Tensor, matrix: ArrayLike, biases: ArrayLike, activation: str) -> Any:
    sums = values.graph.node("Gemm", values, matrix, biases, transB=1)
    if activation == "softmax":
        return values.graph.node("Softmax", sums)
    return ELEMENTWISE[activation].value(sums)
