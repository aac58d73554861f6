"""An assignment, and a student's copy of it. In reading order:

cells.py       the little that grading reads from a notebook
templates.py   the students' notebooks, made from the solutions
editions.py    the cells that students received earlier, in each language
assignment.py  an assignment, as its solution notebook defines it
own.py         an instructor's master notebook, made into one; master_code.py runs its cells
rebuild.py     a submission, as the master's tests and the student's own cells
essays.py      what they wrote for a question
copying.py     whether two answers are one
"""
