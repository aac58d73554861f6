"""Prints, as JSON, the commands, flags and exercise ids of the `lessons_lib` in this folder.

Each has what a caller must go on being able to rely on: a default, or a count of arguments.
"""

import inspect
import json

import typer

from lessons_lib.cli import app
from lessons_lib.exercises.exercise import all_exercises


def commands(command, words):
    yield words, "a command"
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{words} {name}")
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        for name in names:
            yield f"{words} {name}", "required" if each.required else f"by default {each.default}"


if __name__ == "__main__":
    surface = dict(commands(typer.main.get_command(app), "lessons"))
    for name, exercise in all_exercises().items():
        surface[name] = f"an exercise of {len(inspect.signature(exercise.solution).parameters)}"
    print(json.dumps(surface))
