"""The tables that the solver of sliding puzzles needs."""
