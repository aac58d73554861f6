"""The cells of each released homework, which `homework/editions.py` reads and writes."""
