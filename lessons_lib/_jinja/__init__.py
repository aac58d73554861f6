"""Runs a chat template, which is a stranger's code, in a process that can be stopped.

tracing       Strings that know which of their characters the template wrote
environment   Jinja, set up as transformers sets it up
worker        The process: a request in, an answer out
supervisor    Starts it, and ends it when it takes too much time or memory

The worker imports nothing else of the library, so that it starts quickly.
"""
