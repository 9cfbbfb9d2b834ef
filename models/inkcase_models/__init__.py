"""The shipped weights and calibrations, and their loader. Nothing here is a pickle."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent

# Unless this is set before it is imported, onnxruntime writes a device id and a queue of events to upload
# under the home folder, whatever `disable_telemetry_events` says. In training, tf2onnx can import it too.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@cache
def _session(name: str) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "1"))
    options.log_severity_level = 3
    return onnxruntime.InferenceSession((FOLDER / name).read_bytes(), options, ["CPUExecutionProvider"])


def network_outputs(name: str, images: NDArray[np.uint8]) -> dict[str, NDArray[np.float32]]:
    """A network's outputs, by name, for `images` shaped (batch, height, width), with 255 for full ink."""
    session = _session(name)
    outputs = session.run(None, {session.get_inputs()[0].name: images[..., None] * np.float32(1 / 255)})
    return {output.name: values for output, values in zip(session.get_outputs(), outputs, strict=True)}


def run_network(name: str, images: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The output of a network that has only one."""
    (output,) = network_outputs(name, images).values()
    return output


@cache
def arrays(name: str) -> dict[str, NDArray[np.float32]]:
    with np.load(FOLDER / name, allow_pickle=False) as file:
        return {key: file[key].astype(np.float32) for key in file.files}


@cache
def record(name: str) -> Any:
    return json.loads((FOLDER / name).read_bytes())


@cache
def sha256(name: str) -> str:
    return hashlib.sha256((FOLDER / name).read_bytes()).hexdigest()
