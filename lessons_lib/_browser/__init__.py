"""All that the library does differently in a browser, where Python is Pyodide.

Pyodide has no processes, threads, sockets or BLAS, and neither `tokenizers` nor the hub's client.
Each module here replaces one of those, and its caller asks `HERE` whether to use it.
"""

import sys

HERE = sys.platform == "emscripten"
