"""Where a term's marks are kept. In reading order:

entries.py    one student on one assignment, and the marks that count
record.py     the SQLite file, which holds everything
students.py   who is in it
copies.py     which of a student's copies counts
rows.py       an entry as a row of the CSV
edits.py      what the instructor changed there
imported.py   a row that the record has never seen
gradebook.py  the record and the CSV, kept in step; files.py names what lies beside them
likeness.py   whose answers are much like another student's
holding.py    the marks that may be wrong, and so are not exported
"""
