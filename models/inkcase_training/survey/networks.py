"""The survey's network. It takes ink coverage from 0 to 1, shaped (batch, height, width, 1)."""

import keras
from keras import layers

from inkcase_training.common.layers import Model, conv


def ink_kind_net() -> Model:
    """Fully convolutional: logits of the classes in `screening` for every 16×16 cell."""
    image = keras.Input((None, None, 1))
    x = conv(conv(image, 12, 2, 5), 24, 2)
    x = conv(conv(conv(conv(x, 48, 2), 48), 64, 2), 64)
    return keras.Model(image, layers.Conv2D(6, 1, dtype="float32")(x))
