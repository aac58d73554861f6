"""Figures and HTML, as functions of plain values."""

from lessons_lib.views._entrances import lazy_entrances

__getattr__, __dir__, __all__ = lazy_entrances(__name__, __file__)
