"""Values and outcomes, written out for a learner."""

from typing import Any

from lessons_lib._language import tr
from lessons_lib.exercises.running import EndlessLoop, Outcome, OutOfMemory

MAX_SHOWN = 500
BRIEFLY = 60  # characters, for a value inside a sentence


def shown(value: Any, limit: int = MAX_SHOWN) -> str:
    try:
        text = repr(_rounded(value))
    except ValueError:  # an integer too long for Python to print
        return tr("a number too long to show")
    except Exception:  # the learner's own `__repr__`
        return type(value).__name__
    return text if len(text) <= limit else text[:limit] + " …"


def briefly(value: Any) -> str:
    return shown(value, BRIEFLY)


def wanted(outcome: Outcome) -> str:
    """The solution's outcome. Any message will do for an error, and its own is not translated."""
    if outcome.error is not None:
        return tr("raises {error}", error=type(outcome.error).__name__)
    return shown(outcome.value)


def described(outcome: Outcome) -> str:
    if isinstance(outcome.error, OutOfMemory):
        return tr("takes too much memory")
    if isinstance(outcome.error, EndlessLoop):
        return tr("never finishes")
    if outcome.error is not None:
        return tr("raises {error}", error=error_text(outcome.error))
    return shown(outcome.value)


def error_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:MAX_SHOWN]


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.7g}")
    if type(value) in (list, tuple):
        return type(value)(map(_rounded, value))
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return value
