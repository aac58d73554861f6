"""Runs a student's code, which is not trusted, and marks what it returns.

In the grader: `autograde` gives a notebook its marks, and `answer_key` compares the results.
`execution` decides what to run, `worker` talks to the process, and `meters` watches it.

In the student's process: `launcher` starts it, `confinement` shuts it in, `session` runs the cells
and `trying` gives their functions the inputs. The two sides exchange only what is in `messages`.
"""
