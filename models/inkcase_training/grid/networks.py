"""The grid reader's networks. Each takes grey levels from 0 to 1, shaped (batch, height, width, 1)."""

import keras
from keras import layers

from inkcase_training.common.layers import Model, conv, embed, residual


def locator_net() -> Model:
    """A small U-Net: at a quarter of the size, the logits of "lattice point" and "inside a grid"."""
    image = keras.Input((None, None, 1))
    levels = [conv(conv(conv(image, 16, 2, 5), 32, 2), 32)]
    levels.append(conv(conv(levels[-1], 48, 2), 48))
    for _ in range(2):
        levels.append(residual(conv(levels[-1], 64, 2)))
    x = levels.pop()
    for finer in reversed(levels):
        width = finer.shape[-1]
        x = conv(layers.Add()([layers.UpSampling2D()(conv(x, width, size=1)), finer]), width)
    rare = keras.initializers.Constant(-2)
    return keras.Model(image, layers.Conv2D(2, 1, bias_initializer=rare, dtype="float32")(x))


def cell_net(side: int, outputs: int) -> Model:
    """The logits of all the cell reader's heads, end to end."""
    image = keras.Input((side, side, 1))
    x = conv(conv(conv(image, 32, 2, 5), 64, 2), 64)
    x = conv(conv(conv(x, 96, 2), 96), 160, 2)
    x = layers.ReLU()(embed(layers.Flatten()(x), 256))
    return keras.Model(image, layers.Dense(outputs, dtype="float32")(layers.Dropout(0.15)(x)))
