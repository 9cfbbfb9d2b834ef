"""SIFT keypoints of a word (Lowe, 2004), and their nearest-neighbour matches in another."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Features
from inkcase_plugins.ink import Mask

PLACE_WEIGHT = 14.0  # L1 units for each pixel between two keypoints: an "a" should match an "a"
NO_MATCH = 4000.0


def detect(word: Mask) -> Features:
    """Keypoints are kept upright, since slant is evidence."""
    sift = cv2.SIFT.create()
    found = {(*point.pt, point.size): cv2.KeyPoint(*point.pt, point.size, 0) for point in sift.detect(word)}
    points, descriptors = sift.compute(word, [found[key] for key in sorted(found)])
    if not points:
        return {"keypoints": np.empty((0, 130), np.float32)}
    places = np.array([point.pt for point in points]) * PLACE_WEIGHT
    return {"keypoints": np.hstack([places, descriptors]).astype(np.float32)}


def places(features: Features) -> NDArray[np.float32]:
    return features["keypoints"][:, :2] / np.float32(PLACE_WEIGHT)


def _nearest(first: Features, second: Features) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    distance, index = cv2.batchDistance(
        first["keypoints"], second["keypoints"], cv2.CV_32F, normType=cv2.NORM_L1, K=1
    )
    return np.asarray(distance, np.float32).ravel(), np.asarray(index, np.int32).ravel()


def similarity(first: Features, second: Features) -> float:
    """Minus the mean L1 difference from each keypoint to its nearest neighbour, both ways, in thousands."""
    if not (len(first["keypoints"]) and len(second["keypoints"])):
        return -NO_MATCH / 1000
    return -(float(_nearest(first, second)[0].mean()) + float(_nearest(second, first)[0].mean())) / 2000


def pooled_similarity(first: Sequence[Features], second: Sequence[Features]) -> float:
    return sum(similarity(one, other) for one in first for other in second) / len(first) / len(second)


def matches(first: Features, second: Features, most: int) -> list[tuple[int, int]]:
    """The closest pairs of keypoints that are each other's nearest neighbour."""
    if not (len(first["keypoints"]) and len(second["keypoints"])):
        return []
    (distance, forward), (_, backward) = _nearest(first, second), _nearest(second, first)
    return [(int(i), int(forward[i])) for i in np.argsort(distance) if backward[forward[i]] == i][:most]
