"""The package's exceptions, and the constant for a value that is not available.

Each subclass of `SysmlError` also derives from a built-in exception, so that ordinary `except` clauses catch it.
"""

import enum
from typing import Final


class SysmlError(Exception):
    """An error with its cause and, where known, its place. The message includes both."""

    kind: str = ""
    """A stable name for the cause, such as `syntax` or `limit`."""
    input: str | None = None
    """The name of the file, or the URL."""
    offset: int | None = None
    """The byte offset from 0, counted after gzip and UTF-16 are undone."""
    line: int | None = None
    """The line from 1, in JSON and in text."""
    column: int | None = None
    """The column from 1: in bytes in JSON, and in characters in text."""
    excerpt: str | None = None
    """In JSON, what leads up to the fault. In text, the line of the fault."""
    element: str | None = None
    """The id of the element concerned."""
    property: str | None = None
    """The key or property concerned."""

    def __init_subclass__(cls) -> None:
        # Tracebacks show the name that users import.
        if cls.__module__ == __name__:
            cls.__module__ = "sysmlio"


class ReadError(SysmlError, ValueError):
    """The input is malformed, cut off, past a limit, or not a model."""


class UnknownNameError(SysmlError, KeyError, ValueError):
    """There is no such element, metaclass, property, format or project."""

    kind = "unknown-name"

    def __str__(self) -> str:
        # A KeyError would quote the whole sentence.
        return Exception.__str__(self)


class NotAvailableError(SysmlError, LookupError):
    """A value is neither in the input nor computable from it. The message says why.

    It is not an AttributeError, so `getattr` with a default cannot turn an unknown value into an empty one.
    """

    kind = "not-available"
    missing: str | None = None
    """The id of an element that the value needs and the model lacks, if that is the reason."""


class EditError(SysmlError, ValueError):
    """The metamodel does not allow this edit, or the element is read-only. The model is unchanged."""

    kind = "invalid-edit"


class RemovedElementError(SysmlError, ValueError):
    """The element is no longer in its model."""

    kind = "removed"


class ServerError(SysmlError, OSError):
    """A server could not be reached, or refused."""

    kind = "server"


class IncompleteModelWarning(UserWarning):
    """A pulled model owns elements that never arrived."""


class LossWarning(UserWarning):
    """Text that is written does not hold all of the model. `Model.losses` says what it lacks."""


class NotAvailable(enum.Enum):
    """The type of `NOT_AVAILABLE`."""

    NOT_AVAILABLE = "not available"

    def __repr__(self) -> str:
        return "sysmlio.NOT_AVAILABLE"

    def __str__(self) -> str:
        return self.value


NOT_AVAILABLE: Final = NotAvailable.NOT_AVAILABLE
"""Stands for a value that is neither in the input nor computable from it. It is not known to be empty."""
