"""Make the students' notebooks from the solutions: `python -m lessons_lib.grading.templates`."""

from lessons_lib.grading.homework.templates import write_templates

if __name__ == "__main__":
    write_templates()
