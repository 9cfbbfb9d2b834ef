"""From a picture of paper to the ink on it. Masks are uint8, 255 where there is ink."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.uint8]
Points = NDArray[np.float32]  # (n, 2), x then y
