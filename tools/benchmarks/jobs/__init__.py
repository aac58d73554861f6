"""One file a job; `python -m tools.benchmarks` finds them by itself."""
