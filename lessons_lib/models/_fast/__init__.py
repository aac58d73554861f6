"""Tuned twins of the models, which tests hold equal to their `forward` methods."""
