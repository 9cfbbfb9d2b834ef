"""From a picture to its lines of maths: detects the symbols, groups them, and has each line parsed."""
