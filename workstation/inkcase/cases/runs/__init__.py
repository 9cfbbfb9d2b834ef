"""Running analyzers on a case, and what has become of their results."""
