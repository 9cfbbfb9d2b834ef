"""The writer comparers' networks. Each takes ink coverage from 0 to 1, shaped (batch, height, width, 1)."""

from collections.abc import Callable

import keras
from keras import layers, ops

from inkcase_plugins.writer.word.word_shape import CANVAS
from inkcase_training.common.layers import Model, Tensor, conv, embed, residual


def word_cnn() -> Model:
    """One channel of the two-channel CNN; both words of a pair go through these same weights."""
    image = keras.Input((*CANVAS, 1))
    x = conv(conv(image, 32, 2, 5), 64, 2)
    x = residual(conv(residual(x), 128, 2))
    x = layers.GlobalAveragePooling2D()(conv(x, 384, size=1))
    return keras.Model(image, embed(layers.Dropout(0.15)(x), 192))


def word_encoder() -> Model:
    """One channel of the two-channel autoencoder, as far as its 128-number latent."""
    image = keras.Input((*CANVAS, 1))
    x = conv(conv(image, 24, 2, 5), 48, 2)
    x = conv(conv(conv(x, 48), 96, 2), 128, 2)
    return keras.Model(image, embed(layers.Dropout(0.25)(layers.Flatten()(x)), 128))


def word_decoder() -> Model:
    """From the latent back to the word, at half size."""
    latent = keras.Input((128,))
    x = layers.Dense(CANVAS[0] // 2 * CANVAS[1] // 2)(layers.Dense(512, activation="relu")(latent))
    x = layers.Reshape((CANVAS[0] // 2, CANVAS[1] // 2, 1))(x)
    return keras.Model(latent, layers.Activation("sigmoid", dtype="float32")(x))


def patch_net() -> Model:
    """Fully convolutional: one descriptor for every 8×8 cell of any amount of writing."""
    image = keras.Input((None, None, 1))
    x = conv(conv(image, 32, 2, 5), 64, 2)
    x = residual(residual(conv(x, 96, 2)))
    return keras.Model(image, conv(x, 512, size=1))


def pooled(cells: Model, shape: tuple[int, int]) -> Model:
    """From uint8 patches: `patch_net` averaged over the cells that hold ink, as the plugin averages it."""
    patch = keras.Input(shape, dtype="uint8")
    image = ops.cast(patch, "float32")[..., None] / 255
    weight = layers.AveragePooling2D(8)(image)
    mean = layers.Lambda(lambda t: ops.sum(t[0] * t[1], (1, 2)) / (ops.sum(t[1], (1, 2)) + 1e-3))
    return keras.Model(patch, embed(layers.Dropout(0.1)(mean([cells(image), weight])), 256))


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
