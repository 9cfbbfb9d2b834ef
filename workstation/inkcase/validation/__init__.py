"""Validating and calibrating a comparer on a laboratory's own writers."""
