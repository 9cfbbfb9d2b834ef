"""The Keras building blocks that several networks share."""

from typing import Any

from keras import layers

Tensor = Any
Model = Any


def conv(x: Tensor, filters: int, stride: int = 1, size: int = 3, relu: bool = True) -> Tensor:
    """Convolution and batch normalisation, then a ReLU unless `relu` is false."""
    x = layers.Conv2D(filters, size, strides=stride, padding="same", use_bias=False)(x)
    x = layers.BatchNormalization(momentum=0.95)(x)
    return layers.ReLU()(x) if relu else x


def residual(x: Tensor) -> Tensor:
    """Two convolutions with a skip connection round them."""
    y = conv(conv(x, x.shape[-1]), x.shape[-1], relu=False)
    return layers.ReLU()(layers.Add()([x, y]))


def embed(x: Tensor, size: int) -> Tensor:
    """A batch-normalised linear projection to `size` numbers."""
    return layers.BatchNormalization(momentum=0.95)(layers.Dense(size, use_bias=False)(x))
