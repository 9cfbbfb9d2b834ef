"""SIFT keypoints of a word (Lowe, 2004), and their nearest-neighbour matches in another."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.sdk import Features

# A keypoint's x and y are each repeated this often before its descriptor, so that the L1 difference also
# counts how far apart two keypoints are: an "a" should match an "a".
PLACE_WEIGHT = 16


def detect(word: Mask) -> Features:
    """Keypoints are kept upright, since slant is evidence. The word's centre is always one."""
    sift = cv2.SIFT.create()
    found = {(*point.pt, point.size) for point in sift.detect(word)} or {
        (word.shape[1] / 2, len(word) / 2, 16)
    }
    points, descriptors = sift.compute(word, [cv2.KeyPoint(*point, 0) for point in sorted(found)])
    where = np.repeat(np.round([point.pt for point in points]), PLACE_WEIGHT, 1)
    return {"keypoints": np.hstack([where, descriptors]).astype(np.uint8)}


def places(features: Features) -> NDArray[np.uint8]:
    return features["keypoints"][:, [0, PLACE_WEIGHT]]


def _nearest(first: Features, second: Features) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each keypoint of the first word, the L1 difference to its nearest in the second, and
    which that is."""
    difference, index = cv2.batchDistance(
        first["keypoints"], second["keypoints"], cv2.CV_32S, None, None, cv2.NORM_L1, 1
    )
    return difference.ravel(), index.ravel()


def similarity(first: Features, second: Features) -> float:
    """Minus the mean difference from each keypoint to its nearest neighbour, both ways, in thousands."""
    there, back = _nearest(first, second)[0], _nearest(second, first)[0]
    return -float(there.sum() / len(there) + back.sum() / len(back)) / 2000


def pooled_similarity(first: Sequence[Features], second: Sequence[Features]) -> float:
    return sum(similarity(one, other) for one in first for other in second) / len(first) / len(second)


def matches(first: Features, second: Features, most: int) -> list[tuple[int, int]]:
    """The closest pairs of keypoints that are each other's nearest neighbour."""
    (difference, forward), (_, backward) = _nearest(first, second), _nearest(second, first)
    return [(int(i), int(forward[i])) for i in np.argsort(difference) if backward[forward[i]] == i][:most]
