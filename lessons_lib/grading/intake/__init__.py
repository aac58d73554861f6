"""From what the LMS hands over to each student's notebooks. In reading order:

request.py      what the instructor asked for
people.py       who is who
sheets.py       a CSV or a workbook; rosters.py reads one as the class
archives.py     the files in a folder or a zip, which is never unpacked
lms.py          what an LMS's name for a file says
notebooks.py    which files are homework
submissions.py  a class's files, by student
matching.py     those students, as the roster knows them
"""
