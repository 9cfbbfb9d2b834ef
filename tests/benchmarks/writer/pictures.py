"""Small operations on pictures. "Ink" is float32 from 0 for paper to 1, and lengths are pixels at 300 dpi."""

import cv2
import numpy as np
from scipy.signal import find_peaks

LEAST_LINE_PITCH = 55
LARGEST_SPECK = 60  # square pixels


def ink_of(gray):
    """A faint pen gives as much ink as a dark one."""
    darkness = 255 - gray.astype(np.float32)
    return np.clip(darkness / np.median(darkness[darkness > 60]), 0, 1)


def trimmed(ink):
    """Cut to the writing, passing over specks."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((ink > 0.5).astype(np.uint8))
    writing = (labels > 0) & (boxes[:, cv2.CC_STAT_AREA] > LARGEST_SPECK)[labels]
    x, y, width, height = cv2.boundingRect(writing.astype(np.uint8))
    return ink[y : y + height, x : x + width]


def line_centres(ink):
    profile = cv2.GaussianBlur(ink.sum(axis=1, keepdims=True), (1, 0), 0, sigmaY=12).ravel()
    return find_peaks(np.pad(profile, 1), distance=LEAST_LINE_PITCH, prominence=profile.max() / 10)[0] - 1


def blurred(picture, sigma):
    return cv2.GaussianBlur(picture, (0, 0), sigma)


def resized(picture, zoom, zoom_y=None):
    how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    return cv2.resize(picture, None, fx=zoom, fy=zoom_y or zoom, interpolation=how)


def noise(rng, shape, size=1):
    """Standard normal values that vary over about `size` pixels."""
    coarse = rng.standard_normal((shape[0] // size + 2, shape[1] // size + 2), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def displaced(picture, dx, dy):
    y, x = np.indices(picture.shape, np.float32)
    maps = (x + dx).astype(np.float32), (y + dy).astype(np.float32)
    return cv2.remap(picture, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def turned(picture, degrees, zoom=1.0):
    """Sampled without smoothing, as by a sensor."""
    matrix = cv2.getRotationMatrix2D((picture.shape[1] / 2, picture.shape[0] / 2), degrees, 1) * zoom
    size = round(picture.shape[1] * zoom), round(picture.shape[0] * zoom)
    return cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REFLECT_101)


def as_bytes(picture):
    return np.clip(picture, 0, 255).astype(np.uint8)
