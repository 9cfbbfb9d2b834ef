"""Reads and solves Sudoku."""

from inkcase.sdk import Analyzer

SUDOKU = Analyzer("Sudoku", "read", "inkcase_plugins.sudoku.reader:SudokuReader", "1", grid=True)
