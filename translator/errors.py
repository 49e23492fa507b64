"""The one exception that stands for a user's mistake."""


class TranslatorError(Exception):
    """Bad input. The message names the cause and the remedy, and is all that the CLI prints."""


class LineError(TranslatorError):
    """A mistake in one of several texts, counted from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"
