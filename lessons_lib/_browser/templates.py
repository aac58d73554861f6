"""A chat template's time limit, with no process to end: its own lines look at the clock."""

import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any


class _TooLong(BaseException):
    """Not an Exception, which would be taken for the template's own error."""


def within(seconds: float, render: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    deadline, debugger = time.monotonic() + seconds, sys.gettrace()

    def look(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != "<template>":
            return None
        if event == "line" and time.monotonic() > deadline:
            raise _TooLong
        return look

    sys.settrace(look)
    try:
        return render()
    except _TooLong:
        return {"problem": "time"}
    finally:
        sys.settrace(debugger)
