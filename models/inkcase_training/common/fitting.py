"""The training loop with its checkpoints, and the export to ONNX."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import keras
import numpy as np

from inkcase_training.common.layers import Model, Tensor

CHECKPOINT_STEPS = 500
Batch = tuple[Any, Any]


def begin(seed: int = 0) -> None:
    """Call before building a network that is to be trained."""
    keras.utils.set_random_seed(seed)
    keras.mixed_precision.set_global_policy("mixed_bfloat16")


def own_loss(_: Tensor, loss: Tensor) -> Tensor:
    """For a model whose output is its loss."""
    return loss


def schedule(steps: int, peak: float) -> Any:
    """A learning rate that warms up to `peak`, and then falls along a cosine."""
    return keras.optimizers.schedules.CosineDecay(
        1e-4, steps - steps // 20, alpha=0.005, warmup_target=peak, warmup_steps=steps // 20
    )


def fit_stream(
    model: Model, loss: Any, batches: Callable[[int], Iterator[Batch]], steps: int, at: Path, optimizer: Any
) -> None:
    """Train for `steps` batches, resuming from the checkpoint in the folder `at` if there is one.

    `batches` gives the batches from a step onwards.
    """
    if not optimizer.built:
        optimizer.exclude_from_weight_decay(var_names=["gamma", "beta", "bias"])
        model.compile(optimizer, loss, jit_compile=keras.backend.backend() == "jax")
        optimizer.build(model.trainable_variables)
    at.mkdir(parents=True, exist_ok=True)
    checkpoint, aside = at / "last.weights.h5", at / "next.weights.h5"
    if checkpoint.exists():
        model.load_weights(checkpoint)
    started, stream = time.monotonic(), batches(int(optimizer.iterations))
    while (done := int(optimizer.iterations)) < steps:
        count = min(CHECKPOINT_STEPS, steps - done)
        chunk = (batch for batch in islice(stream, count))
        losses = model.fit(chunk, steps_per_epoch=count, shuffle=False, verbose=0).history["loss"]
        model.save_weights(aside)
        aside.replace(checkpoint)
        elapsed = time.monotonic() - started
        print(f"{at.name}: step {done + count}, loss {losses[0]:.3f}, {elapsed:.0f} s", flush=True)


def fit(
    model: Model,
    loss: Any,
    batch: Callable[[np.random.Generator], Batch],
    steps: int,
    at: Path,
    optimizer: Any = None,
) -> None:
    """`fit_stream` on batches that are each drawn from a generator seeded with the step."""

    def batches(start: int) -> Iterator[Batch]:
        return (batch(np.random.default_rng(step)) for step in range(start, steps))

    optimizer = optimizer or keras.optimizers.AdamW(schedule(steps, 4e-3), weight_decay=0.06)
    fit_stream(model, loss, batches, steps, at, optimizer)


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
