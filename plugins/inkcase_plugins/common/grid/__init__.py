"""The grid reader that the puzzles share: finding lattices, reading cells, and weighing doubt."""
