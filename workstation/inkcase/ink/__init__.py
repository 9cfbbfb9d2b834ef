"""Paper, ruling, strokes and words: the image processing that the host and the plugins share. No models.

Conventions:

- Pictures are uint8 arrays indexed [row, column]: (height, width) grey or (height, width, 3) RGB, with dark
  writing on light paper.
- A `Mask` is uint8, (height, width), with 0 for paper and 255 for ink. Darkness and cover use the values
  between. The alias also annotates grey pictures, which are then called `gray`.
- Points are (x, y), with x to the right and y down. In `Points` and in 3×3 matrices, which act on columns
  (x, y, 1), whole numbers are pixel centres. In a `Region` and a `Point` of the SDK they are pixel edges.
- Lengths are in pixels of the array that was given, and angles in degrees clockwise, unless stated.

Three jobs are done in more than one way, because each shipped model was trained on one of them. Changing a
method changes its models' input, so they must be retrained with it.

- Paper: the three functions of `paper`.
- Ruling: `ruling` clears it from a mask, and `ruling_removal` paints it out of a picture.
- Words: `words` groups a page's ink by its gaps, and `words_by_dilation` smears a standard drawing.
"""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.uint8]
Points = NDArray[np.float32]  # (n, 2), x then y
