"""The process that runs templates. It reads pickled requests, and answers in lines of JSON."""

import faulthandler
import json
import os
import pickle
import signal
import sys
from collections.abc import Collection
from typing import Any, NoReturn

from jinja2 import TemplateSyntaxError, Undefined

from lessons_lib._jinja.environment import RefusedError, compiled
from lessons_lib._jinja.tracing import own, shadow_of

ORPHAN_SECONDS = 120  # a worker whose supervisor has died ends itself


class NoEndTokenError(Exception):
    """The template wrote `eos_token`, and has none."""


class NoEndToken(Undefined):
    """Jinja would write nothing in its place, and the chat's turns would never end."""

    def __str__(self, *_: Any) -> NoReturn:
        raise NoEndTokenError

    __add__ = __radd__ = __str__


def render(
    text: str, variables: dict[str, Any], tokens: list[str], roles: Collection[str], longest: int
) -> dict[str, Any]:
    """These `roles`, and the variables that `tokens` names, count as the template's own text."""
    for message in variables["messages"]:
        if message["role"] in roles:
            message["role"] = own(message["role"])
    variables |= {n: own(variables[n]) for n in tokens if isinstance(variables.get(n), str)}
    variables.setdefault("eos_token", NoEndToken(name="eos_token"))
    parts, length = [], 0
    for part in compiled(text).generate(variables):
        parts.append(part)
        length += len(part)
        if length > longest:
            return {"problem": "output"}
    return {"text": "".join(parts), "shadow": "".join(map(shadow_of, parts))}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    try:
        return render(**request)
    except MemoryError:
        return {"problem": "memory"}
    except RecursionError:
        return {"problem": "depth"}
    except NoEndTokenError:
        return {"problem": "eos"}
    except RefusedError as error:
        return {"problem": "refused", "cause": str(error)[:500]}
    except TemplateSyntaxError as error:
        return {"problem": "syntax", "cause": str(error.message)[:500], "line": error.lineno}
    except Exception as error:  # a template can cause any error that Python has
        return {"problem": "failed", "cause": f"{type(error).__name__}: {error}"[:500]}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter interrupts a kernel's children too
    print(os.getpid(), flush=True)  # on Windows, the process that was started is only a launcher
    while True:  # until the pipe closes, and EOFError ends the process
        request = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(ORPHAN_SECONDS, exit=True)
        print(json.dumps(answer(request)), flush=True)
        faulthandler.cancel_dump_traceback_later()
