"""Training of the writer comparers: their networks, then their spaces, fusion and calibration."""
