"""The library's errors and warnings, with the messages of the command line."""
import warnings
from typing import Iterable, NamedTuple, Tuple


class Diagnostic(NamedTuple):
    """One fault. The line and the column count from 1, and are 0 where they are not known."""

    file: str
    line: int
    column: int
    message: str


class Error(Exception):
    """The base of all that Tilebound raises. `diagnostics` has each fault with its place."""

    def __init__(self, message: str, diagnostics: Iterable[Tuple[str, int, int, str]] = ()) -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic(*one) for one in diagnostics]


class InputError(Error, ValueError):
    """A file or value is malformed, incomplete, or beyond a stated limit."""


class MappingError(Error):
    """A mapping cannot run, or there is none."""


class OutputError(Error, OSError):
    """A result file could not be written."""


class InternalError(Error):
    """A fault in Tilebound itself."""


class InputWarning(UserWarning):
    """Such as a key that nothing reads."""


def warn(messages: Iterable[str], depth: int = 1) -> None:
    """`depth` counts the package's own frames above this one."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=depth + 2)
