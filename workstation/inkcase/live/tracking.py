"""Follows a flat page from frame to frame, by optical flow."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.imaging.display.overlay import Pixels

Matrix = NDArray[np.float64]  # (3, 3), a homography
TRACKED_WIDTH = 640
FEWEST_POINTS = 12
_FLOW: dict[str, Any] = {"winSize": (13, 13), "maxLevel": 3, "criteria": (3, 12, 0.02)}


def moved_points(points: Any, matrix: Matrix) -> NDArray[np.float32]:
    return cv2.perspectiveTransform(np.array(points, np.float32).reshape(-1, 1, 2), matrix).reshape(-1, 2)


class Tracker:
    """Follows the plane inside an outline. Every frame is matched to the first, so the overlay
    cannot drift."""

    def __init__(self, gray: Pixels, outline: Any) -> None:
        self._zoom = min(TRACKED_WIDTH / max(gray.shape), 1)
        self._scale = np.diag([self._zoom, self._zoom, 1])
        self._first = self._previous = self._small(gray)
        mask = cv2.fillConvexPoly(
            np.zeros_like(self._first), moved_points(outline, self._scale).astype(np.int32), (255,)
        )
        found = cv2.goodFeaturesToTrack(self._first, 70, 0.02, 9, mask=mask)
        self._points = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        self._matrix = np.eye(3)

    def _small(self, gray: Pixels) -> Pixels:
        return cv2.resize(gray, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_AREA)

    def _fit(self, before: Pixels, after: Pixels, points: NDArray[np.float32], levels: int) -> Matrix | None:
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            before, after, points, None, **_FLOW | {"maxLevel": levels}
        )
        if (found := found.ravel() > 0).sum() < FEWEST_POINTS:
            return None
        matrix, inliers = cv2.findHomography(points[found], moved[found], cv2.RANSAC, 1.2, maxIters=100)
        return (
            matrix if matrix is not None and inliers.sum() >= max(FEWEST_POINTS, 0.5 * len(points)) else None
        )

    def follow(self, gray: Pixels) -> Matrix | None:
        """From the first frame's pixels to this one's; None once the page is lost."""
        small = self._small(gray)
        step = (
            self._fit(self._previous, small, moved_points(self._points, self._matrix), 3)
            if len(self._points)
            else None
        )
        if step is None:
            return None
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        back = cv2.warpPerspective(small, step @ self._matrix, small.shape[::-1], flags=flags)
        if (rest := self._fit(self._first, back, self._points, 1)) is None:
            return None
        self._matrix, self._previous = step @ self._matrix @ rest, small
        return np.linalg.inv(self._scale) @ self._matrix @ self._scale
