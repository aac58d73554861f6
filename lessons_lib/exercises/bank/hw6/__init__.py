"""The exercises of homework 6: positions."""
