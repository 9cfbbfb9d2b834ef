"""Physical units. A length in millimetres is pixels / dpi × `MM_PER_INCH`."""

MM_PER_INCH = 25.4
