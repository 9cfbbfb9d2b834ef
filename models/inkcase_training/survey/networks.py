"""The survey's network and its loss. It takes a view from 0 to 1, shaped (batch, height, width, 1)."""

import keras
from keras import layers, ops

from inkcase_plugins.common.survey import network
from inkcase_training.common.layers import Model, Tensor, conv, residual
from inkcase_training.survey import sheets

STROKE_CHANNELS = network.PEN_CHANNELS + network.PRINT_CHANNELS
PRINT_WEIGHT = 0.3  # of its ink in the loss, against a pen's
STROKES_WEIGHT = 25.0  # of all strokes in the loss, against the cells' labels


def _joined(coarse: Tensor, fine: Tensor) -> Tensor:
    enlarged = layers.UpSampling2D()(conv(coarse, fine.shape[-1], size=1, relu=False))
    return layers.ReLU()(layers.Add()([enlarged, fine]))


def logits() -> Model:
    """A U-Net. It gives strokes for every 2×2 pixels, and kind, turn and size for every cell."""
    view = keras.Input((None, None, 1))
    half = conv(view, 32, 2, 6)
    quarter = conv(conv(half, 32, 2), 32)
    eighth = residual(conv(quarter, 64, 2))
    cell = residual(conv(eighth, 96, 2))
    wide = residual(residual(conv(cell, 128, 2)))
    cell = conv(_joined(wide, cell), 96)
    cells = layers.Conv2D(network.LOG_SIZE + 1, 1, dtype="float32")(conv(cell, 128, size=1))
    quarter = conv(_joined(_joined(cell, eighth), quarter), 32)
    start = keras.initializers.Constant(-3)  # most of a page is paper
    strokes = layers.Conv2D(STROKE_CHANNELS, 1, bias_initializer=start)(conv(_joined(quarter, half), 32))
    return keras.Model(view, [strokes, cells])


def shipped() -> Model:
    """With the same weights as `logits`, and the outputs that the plugin reads."""
    net = logits()
    strokes, cells = net.outputs
    return keras.Model(net.input, {"strokes": layers.Activation("sigmoid")(strokes), "cells": cells})


class _Loss(layers.Layer):  # type: ignore[misc]
    def compute_output_shape(self, shapes: list[tuple[int | None, ...]]) -> tuple[int | None]:
        return (shapes[0][0],)

    def call(self, tensors: list[Tensor]) -> Tensor:
        strokes, cells, bits, labels = tensors
        channels = ops.arange(STROKE_CHANNELS)
        truth = ops.cast(ops.bitwise_and(ops.right_shift(bits[..., None], channels), 1), "float32")
        errors = ops.binary_crossentropy(truth, strokes, from_logits=True)
        errors = ops.mean(errors * ops.where(channels < network.PEN_CHANNELS, 1, PRINT_WEIGHT), -1)
        blocks = (-1, sheets.CELLS, network.CELL // 2, sheets.CELLS, network.CELL // 2)
        cost = (
            STROKES_WEIGHT * labels[..., sheets.STROKE_WEIGHT] * ops.mean(ops.reshape(errors, blocks), (2, 4))
        )
        for part, weight in ((network.KINDS, sheets.KIND_WEIGHT), (network.TURNS, sheets.TURN_WEIGHT)):
            cost -= labels[..., weight] * ops.sum(labels[..., part] * ops.log_softmax(cells[..., part]), -1)
        missed = ops.abs(cells[..., network.LOG_SIZE] - labels[..., network.LOG_SIZE])
        return ops.mean(cost + 3 * labels[..., sheets.SIZE_WEIGHT] * missed, (1, 2))


def taught(net: Model) -> Model:
    """From the three parts of a batch of sheets to each sheet's loss."""
    side = sheets.SIDE // 2
    view = keras.Input((side, side), dtype="uint8")
    bits = keras.Input((side // 2, side // 2), dtype="int32")
    labels = keras.Input((sheets.CELLS, sheets.CELLS, sheets.STROKE_WEIGHT + 1))
    outputs = net(ops.cast(view, "float32")[..., None] / 255)
    return keras.Model((view, bits, labels), _Loss(dtype="float32")([*outputs, bits, labels]))
