"""The training loop with its checkpoints, and the export to ONNX."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np

from inkcase_training.common.layers import Model

CHECKPOINT_STEPS = 500
Batch = tuple[Any, Any]


def begin(seed: int = 0) -> None:
    """Call before building a network that is to be trained."""
    keras.utils.set_random_seed(seed)
    keras.mixed_precision.set_global_policy("mixed_bfloat16")


def fit(
    model: Model,
    loss: Any,
    batch: Callable[[np.random.Generator], Batch],
    steps: int,
    at: Path,
    optimizer: Any = None,
) -> None:
    """Train for `steps` batches, resuming from the checkpoint in the folder `at` if there is one."""
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, steps - steps // 20, alpha=0.005, warmup_target=4e-3, warmup_steps=steps // 20
    )
    optimizer = optimizer or keras.optimizers.AdamW(rate, weight_decay=0.06)
    if not optimizer.built:
        optimizer.exclude_from_weight_decay(var_names=["gamma", "beta", "bias"])
        model.compile(optimizer, loss, jit_compile=False)
        optimizer.build(model.trainable_variables)
    at.mkdir(parents=True, exist_ok=True)
    checkpoint, aside = at / "last.weights.h5", at / "next.weights.h5"
    if checkpoint.exists():
        model.load_weights(checkpoint)
    started = time.monotonic()
    while (done := int(optimizer.iterations)) < steps:
        count = min(CHECKPOINT_STEPS, steps - done)
        for step in range(done, done + count):
            logs = model.train_on_batch(*batch(np.random.default_rng(step)), return_dict=True)
        model.save_weights(aside)
        aside.replace(checkpoint)
        elapsed = time.monotonic() - started
        print(f"{at.name}: step {done + count}, loss {logs['loss']:.3f}, {elapsed:.0f} s", flush=True)


def export(trained: Model, build: Callable[[], Model], path: Path) -> None:
    """Write a float32 copy as ONNX, because a bfloat16 graph does not run in onnxruntime."""
    import tensorflow as tf
    import tf2onnx

    keras.mixed_precision.set_global_policy("float32")
    copy = build()
    copy.set_weights(trained.get_weights())
    signature = [tf.TensorSpec(copy.input_shape, tf.float32, name="ink")]
    graph, _ = tf2onnx.convert.from_function(
        tf.function(lambda ink: copy(ink, training=False)), input_signature=signature, opset=17
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(graph.SerializeToString())
