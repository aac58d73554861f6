"""What is read in a browser, drawn from the record through the templates in `html/`.

rendering.py  Markdown, as HTML that can do nothing
feedback.py   a student's page
summary.py    the class at a glance
reports.py    writes them all
desk.py       what the marking screen shows and saves; server.py puts it in a browser
"""
