"""Exams from the concept questions: `papers` draws the numbers, and `files` writes them out."""
