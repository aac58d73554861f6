"""The exercises. `06.nucleus` is `EXERCISE` in lesson06/nucleus.py, and `hw5.pack` in hw5/pack.py.

A folder's `__init__.py` holds what its exercises share.
"""
