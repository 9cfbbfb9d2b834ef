"""The symbol detector, a small U-Net whose every inked cell names its symbol and points to its centre;
and the classifier that gives a second opinion."""

import keras
from keras import layers, ops

from inkcase_plugins.equation.parsing.alphabet import LABELS, LEVELS
from inkcase_plugins.equation.vision.second_opinion import SIDE
from inkcase_training.common.layers import Model, Tensor
from inkcase_training.common.muon import Muon


def _conv(x: Tensor, filters: int, size: int | tuple[int, int] = 3, stride: int = 1) -> Tensor:
    """No batch normalisation, which on a CPU costs as much as the convolution."""
    return layers.Conv2D(filters, size, stride, "same", activation="relu", kernel_initializer="he_normal")(x)


def _linear(x: Tensor, filters: int, size: int) -> Tensor:
    small = keras.initializers.VarianceScaling(0.1)
    return layers.Conv2D(filters, size, padding="same", kernel_initializer=small)(x)


def _residual(x: Tensor, size: int | tuple[int, int] = 3) -> Tensor:
    return x + _linear(_conv(x, x.shape[-1], size), x.shape[-1], 3)


def detector_net() -> Model:
    """The whole detector, of two models: a body, and a head that training runs only on the inked cells.

    For each cell it gives the logits of "ink" and "centre", of `LABELS` and of `LEVELS`, then a box.
    """
    image = keras.Input((None, None, 1))
    fine = _conv(_conv(_conv(image, 32, 4, 2), 64, 3, 2), 64)
    middle = _residual(_residual(_conv(fine, 128, 3, 2)))
    coarse = _residual(_residual(_conv(middle, 128, 3, 2)), (1, 7))
    middle = _conv(middle + layers.UpSampling2D()(coarse), 128)
    fine = _conv(fine + layers.UpSampling2D()(_linear(middle, 64, 1)), 64)
    maps = layers.Conv2D(2, 1, bias_initializer=keras.initializers.Constant(-3))(fine)
    body = keras.Model(image, [maps, fine, middle], name="body")

    features = keras.Input((None, None, 64 + 128))
    answers = layers.Conv2D(len(LABELS) + len(LEVELS) + 4, 1)(_conv(features, 160, 1))
    head = keras.Model(features, answers, name="head")

    image = keras.Input((None, None, 1))
    maps, fine, middle = body(image)
    answers = head(ops.concatenate([fine, layers.UpSampling2D()(middle)], -1))
    return keras.Model(image, ops.concatenate([maps, answers], -1))


def crop_net() -> Model:
    image = keras.Input((SIDE, SIDE, 1))
    x = _conv(_conv(_conv(_conv(image, 32, 4, 2), 64), 96, 3, 2), 96)
    x = layers.Dense(192, "relu", kernel_initializer="he_normal")(layers.Flatten()(_conv(x, 96, 3, 2)))
    return keras.Model(image, layers.Dense(len(LABELS), dtype="float32")(x))


def optimizer(steps: int) -> Muon:
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, steps - 200, 0.01, warmup_target=2e-3, warmup_steps=200
    )
    return Muon(rate, weight_decay=0.1)


class Taught(keras.Model):  # type: ignore[misc]
    """Takes a batch of `Example`s as three arrays, and returns its own loss."""

    def __init__(self, detector: Model) -> None:
        super().__init__(dtype="float32")
        self.body, self.head, self.built = detector.get_layer("body"), detector.get_layer("head"), True

    def call(self, batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        images, truth, cells = batch
        maps, fine, middle = self.body(images)
        index, columns = ops.cast(cells[:, 0], "int32"), ops.shape(fine)[2]
        above = index // (2 * columns) * (columns // 2) + index % columns // 2
        picked = [
            ops.take(ops.reshape(x, (-1, x.shape[-1])), at, 0) for x, at in ((fine, index), (middle, above))
        ]
        answers = ops.cast(self.head(ops.concatenate(picked, -1)[None, None])[0, 0], "float32")
        labels, levels, boxes = ops.split(answers, [len(LABELS), len(LABELS) + len(LEVELS)], -1)

        def naming(logits: Tensor, target: Tensor) -> Tensor:
            wanted = ops.one_hot(ops.cast(target, "int32"), logits.shape[-1])
            return -ops.sum(
                cells[:, 1:2] * (0.99 * wanted + 0.01 / logits.shape[-1]) * ops.log_softmax(logits)
            )

        maps = ops.cast(maps, "float32")
        ink, centre, heat, counts = maps[..., 0], maps[..., 1], truth[..., 1], truth[..., 2]
        inking = ops.sum(counts * (ops.softplus(ink) - truth[..., 0] * ink))
        # The focal loss of CenterNet (Zhou, Wang and Krähenbühl, 2019).
        chance, peak = ops.sigmoid(centre), ops.cast(heat == 1, "float32")
        missed = peak * (1 - chance) ** 2 * ops.softplus(-centre)
        finding = ops.sum(missed + counts * (1 - heat) ** 4 * chance**2 * ops.softplus(centre))
        placing = ops.sum(cells[:, 4:5] * ops.abs(boxes - cells[:, 5:]))
        total = naming(labels, cells[:, 2]) + 0.3 * naming(levels, cells[:, 3]) + 0.3 * placing
        return ops.reshape((total + 0.3 * inking + 10 * finding) / 3000, (1,))
