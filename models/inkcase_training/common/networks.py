"""The Keras networks. Each takes ink coverage from 0 to 1, shaped (batch, height, width, 1)."""

from collections.abc import Callable
from typing import Any

import keras
from keras import layers, ops

from inkcase_plugins.writer.word_shape import CANVAS

Tensor = Any
Model = Any


def _conv(x: Tensor, filters: int, stride: int = 1, size: int = 3, relu: bool = True) -> Tensor:
    x = layers.Conv2D(filters, size, strides=stride, padding="same", use_bias=False)(x)
    x = layers.BatchNormalization(momentum=0.95)(x)
    return layers.ReLU()(x) if relu else x


def _residual(x: Tensor) -> Tensor:
    y = _conv(_conv(x, x.shape[-1]), x.shape[-1], relu=False)
    return layers.ReLU()(layers.Add()([x, y]))


def _embed(x: Tensor, size: int) -> Tensor:
    return layers.BatchNormalization(momentum=0.95)(layers.Dense(size, use_bias=False)(x))


def word_cnn() -> Model:
    """One channel of the two-channel CNN; both words of a pair go through these same weights."""
    image = keras.Input((*CANVAS, 1))
    x = _conv(_conv(image, 32, 2, 5), 64, 2)
    x = _residual(_conv(_residual(x), 128, 2))
    x = layers.GlobalAveragePooling2D()(_conv(x, 384, size=1))
    return keras.Model(image, _embed(layers.Dropout(0.15)(x), 192))


def word_encoder() -> Model:
    """One channel of the two-channel autoencoder, as far as its 128-number latent."""
    image = keras.Input((*CANVAS, 1))
    x = _conv(_conv(image, 24, 2, 5), 48, 2)
    x = _conv(_conv(_conv(x, 48), 96, 2), 128, 2)
    return keras.Model(image, _embed(layers.Dropout(0.25)(layers.Flatten()(x)), 128))


def word_decoder() -> Model:
    """From the latent back to the word, at half size."""
    latent = keras.Input((128,))
    x = layers.Dense(CANVAS[0] // 2 * CANVAS[1] // 2)(layers.Dense(512, activation="relu")(latent))
    x = layers.Reshape((CANVAS[0] // 2, CANVAS[1] // 2, 1))(x)
    return keras.Model(latent, layers.Activation("sigmoid", dtype="float32")(x))


def patch_net() -> Model:
    """Fully convolutional: one descriptor for every 8×8 cell of any amount of writing."""
    image = keras.Input((None, None, 1))
    x = _conv(_conv(image, 24, 2, 5), 48, 2)
    x = _residual(_conv(_conv(x, 48), 96, 2))
    return keras.Model(image, _conv(x, 384, size=1))


def pooled(cells: Model, shape: tuple[int, int]) -> Model:
    """`patch_net` averaged over the cells that hold ink, as the plugin averages it."""
    image = keras.Input((*shape, 1))
    weight = layers.AveragePooling2D(8)(image)
    mean = layers.Lambda(lambda t: ops.sum(t[0] * t[1], (1, 2)) / (ops.sum(t[1], (1, 2)) + 1e-3))
    return keras.Model(image, _embed(layers.Dropout(0.1)(mean([cells(image), weight])), 192))


def ink_kind_net() -> Model:
    """Fully convolutional: logits of the classes in `screening` for every 16×16 cell."""
    image = keras.Input((None, None, 1))
    x = _conv(_conv(image, 12, 2, 5), 24, 2)
    x = _conv(_conv(_conv(_conv(x, 48, 2), 48), 64, 2), 64)
    return keras.Model(image, layers.Conv2D(6, 1, dtype="float32")(x))


def writer_cosines(embedding: Tensor, writers: int) -> Tensor:
    """The cosine between an embedding and each training writer's learned direction."""
    unit = layers.UnitNormalization(dtype="float32")(embedding)
    return layers.Dense(
        writers, use_bias=False, kernel_constraint=keras.constraints.UnitNorm(), dtype="float32"
    )(unit)


def margin_loss(margin: float, scale: float = 24.0) -> Callable[[Tensor, Tensor], Tensor]:
    """Additive-margin softmax (Wang, Cheng, Liu and Liu, 2018) over `writer_cosines`."""

    def loss(writer: Tensor, cosines: Tensor) -> Tensor:
        target = ops.one_hot(ops.cast(ops.reshape(writer, (-1,)), "int32"), cosines.shape[-1])
        return ops.categorical_crossentropy(target, scale * (cosines - margin * target), from_logits=True)

    return loss


def locator_net() -> Model:
    """A small U-Net: at a quarter of the size, the logits of "lattice point" and "inside a grid"."""
    image = keras.Input((None, None, 1))
    levels = [_conv(_conv(_conv(image, 16, 2, 5), 32, 2), 32)]
    levels.append(_conv(_conv(levels[-1], 48, 2), 48))
    for _ in range(2):
        levels.append(_residual(_conv(levels[-1], 64, 2)))
    x = levels.pop()
    for finer in reversed(levels):
        width = finer.shape[-1]
        x = _conv(layers.Add()([layers.UpSampling2D()(_conv(x, width, size=1)), finer]), width)
    rare = keras.initializers.Constant(-2)
    return keras.Model(image, layers.Conv2D(2, 1, bias_initializer=rare, dtype="float32")(x))


def cell_net(side: int, outputs: int) -> Model:
    """The logits of all the cell reader's heads, end to end."""
    image = keras.Input((side, side, 1))
    x = _conv(_conv(_conv(image, 32, 2, 5), 64, 2), 64)
    x = _conv(_conv(_conv(x, 96, 2), 96), 160, 2)
    x = layers.ReLU()(_embed(layers.Flatten()(x), 256))
    return keras.Model(image, layers.Dense(outputs, dtype="float32")(layers.Dropout(0.15)(x)))
