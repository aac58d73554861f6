"""Holds the interface to that of the last release: python -m tools.interface"""
