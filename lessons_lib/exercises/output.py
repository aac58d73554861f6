"""Where a learner's prints go while their code is judged."""

import io


class Sink(io.StringIO):
    """Keeps the first `keep` characters that are written to it, and counts them all in `size`."""

    def __init__(self, keep: int = 0) -> None:
        super().__init__()
        self.size, self._keep = 0, keep

    def write(self, text: str) -> int:
        self.size += len(text)
        super().write(text[: max(0, self._keep - self.tell())])
        return len(text)
