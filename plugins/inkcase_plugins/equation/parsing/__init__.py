"""The language of maths: from boxed symbols or typed text to LaTeX tokens, and from tokens to trees.

It sees no pixels and works nothing out. `vision` and `algebra` both build on it.
"""
