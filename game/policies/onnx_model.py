"""A policy from an ONNX file, ours or another's. Needs the `onnxruntime` package."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.files import check_size, naming
from game.policies.function import FunctionPolicy
from game.policies.metadata import STATED, Metadata
from game.world.sensors import sensors_named

MAX_BYTES = 256 << 20
_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(float16)": np.float16}


@dataclass(frozen=True, eq=False, repr=False)
class OnnxPolicy(FunctionPolicy):
    kind = "model in ONNX"

    @classmethod
    def read(cls, path: Path, sensors: str | Sequence[str] | None = None) -> Self:
        """A file that does not state its sensors reads `sensors`, or else the default ones."""
        model = _Model(path)
        with naming(path):
            stated = model.metadata()
            metadata = Metadata.read(stated)
            if sensors is not None and "sensors" not in stated:
                metadata.sensors = sensors_named(sensors)
            if isinstance(model.width, int) and model.width != len(metadata.sensors):
                raise InputError(
                    f"it has {model.width} inputs and {len(metadata.sensors)} sensors: "
                    "give a sensor for each input"
                )
        policy = cls.of(model, metadata.sensors, metadata.rules)
        policy.origin.update(metadata.origin)
        policy.actions(np.zeros((2, len(policy.sensors))))  # so a misfit shows now
        return policy

    @classmethod
    def describe(cls, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        model = _Model(path)
        with naming(path):
            return {"inputs": model.width}, model.metadata()


class _Model:
    """From the model's one input to its first output."""

    def __init__(self, path: Path) -> None:
        check_size(path, path.stat().st_size, MAX_BYTES)
        if find_spec("onnxruntime") is None:
            raise InputError("an ONNX file needs the onnxruntime package: pip install onnxruntime")
        try:
            self._session = _session(path)
        except Exception as error:  # its kinds of error share no base
            raise InputError(f"{path} is damaged or not an ONNX model: {_line(error)}") from None
        self._path, inputs = path, self._session.get_inputs()
        if len(inputs) != 1 or len(inputs[0].shape) != 2 or inputs[0].type not in _TYPES:
            raise InputError(f"{path} must have one input, of floats, with shape (batch, sensors)")
        self._input, self.width = inputs[0], inputs[0].shape[1]
        if self._input.shape[0] == 1:
            with suppress(Exception):  # it can still be run a row at a time
                self._free_batch_size()

    def _free_batch_size(self) -> None:
        """Exporters often fix it at 1, and a call for each row is far slower."""
        import onnx

        model = onnx.load(self._path)
        for value in (*model.graph.input, *model.graph.output):
            if value.name == self._input.name:
                value.type.tensor_type.shape.dim[0].dim_param = "batch"
            elif value in model.graph.output:
                value.type.tensor_type.ClearField("shape")
        del model.graph.value_info[:]
        session = _session(model.SerializeToString())
        # A model may mix its rows, and perhaps only for inputs that are negative or large.
        rows = np.random.default_rng(0).standard_normal((256, self.width), np.float32)
        feed = {self._input.name: rows.astype(_TYPES[self._input.type])}
        together, alone = session.run(None, feed)[0], self(rows)
        if together.shape == alone.shape and np.allclose(together, alone, rtol=1e-4, atol=1e-5):
            self._session, self._input = session, session.get_inputs()[0]

    def metadata(self) -> dict[str, Any]:
        stated = self._session.get_modelmeta().custom_metadata_map
        try:
            return {name: json.loads(stated[name]) for name in stated if name in STATED}
        except (ValueError, RecursionError):
            raise InputError("its metadata must be JSON values") from None

    def __call__(self, inputs: NDArray[np.float32]) -> NDArray[Any]:
        name, rows = self._input.name, inputs.astype(_TYPES[self._input.type], copy=False)
        batches = (
            rows[:, None] if self._input.shape[0] == 1 else [rows]
        )  # as exporters often fix it
        try:
            return np.concatenate([self._session.run(None, {name: batch})[0] for batch in batches])
        except Exception as error:
            raise InputError(f"{self._path} cannot be run: {_line(error)}") from None


def _session(model: Path | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    # Its fallback prints on stdout, and has no other provider to turn to.
    return onnxruntime.InferenceSession(
        model, options, ["CPUExecutionProvider"], enable_fallback=False
    )


def _line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
