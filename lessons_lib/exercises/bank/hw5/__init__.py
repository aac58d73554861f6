"""The exercises of homework 5: windows and embeddings."""

Rows = list[list[int]]
IGNORE = -100
