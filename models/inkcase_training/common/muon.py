"""Muon (Jordan and others, 2024): momentum with each kernel's update made orthogonal."""

from typing import Any

import keras
from keras import ops

from inkcase_training.common.layers import Tensor


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value near 1."""
    x = ops.cast(matrix / (ops.sqrt(ops.sum(matrix * matrix)) + 1e-12), "bfloat16")
    for _ in range(5):
        gram = ops.matmul(ops.transpose(x), x)
        x = 3.4445 * x + ops.matmul(x, -4.7750 * gram + 2.0315 * ops.matmul(gram, gram))
    return ops.cast(x, "float32")


class Muon(keras.optimizers.AdamW):  # type: ignore[misc]
    """Keras's own leaves convolutions to AdamW. This one takes every kernel between two hidden layers,
    which it knows by their widths: multiples of 32."""

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        if len(variable.shape) < 2 or any(width % 32 for width in variable.shape[-2:]):
            return super().update_step(gradient, variable, learning_rate)
        momentum = self._momentums[self._get_variable_index(variable)]
        self.assign(momentum, 0.92 * momentum + gradient)
        matrix = ops.reshape(gradient + 0.92 * momentum, (-1, variable.shape[-1]))
        step = _orthogonal(matrix) * (0.2 * max(matrix.shape) ** 0.5)  # the size of Adam's steps
        self.assign_sub(variable, learning_rate * ops.reshape(step, variable.shape))
