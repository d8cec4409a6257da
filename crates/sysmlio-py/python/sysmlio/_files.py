"""The functions and methods that take a file object.

They are written in Python, so that no native code is on the stack while a file's `read` or `write` runs. Either can
block until Python exits, and Python aborts if it then ends a daemon thread in the middle of native code.
"""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast, final

from . import _native
from ._native import Diff, Finding, Model
from .views import Element

if TYPE_CHECKING:
    from ._native import _Format, _PropertySet, _Readable, _Source, _Writable

_CHUNK_BYTES = 128 << 10


class _Input(NamedTuple):
    """One source. It has either `path_or_bytes`, which the native module reads by itself, or `file`."""

    name: str | None
    path_or_bytes: str | bytes | bytearray | None = None
    file: _Readable | None = None


def _classify(source: object) -> _Input:
    if isinstance(source, bytes | bytearray):
        return _Input(None, source)
    if isinstance(source, memoryview):
        return _Input(None, bytes(source))
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        return _Input(_as_valid_text(path), path)
    if hasattr(source, "read"):
        name = getattr(source, "name", None)
        return _Input(_as_valid_text(name) if isinstance(name, str) and name else None, file=cast("_Readable", source))
    raise TypeError(f"expected a path, bytes or a binary file, not {type(source).__name__}")


def _as_valid_text(name: str) -> str:
    """A file's name for messages. Python keeps a name's invalid bytes as surrogates, which are not valid text."""
    return name.encode(errors="replace").decode()


def _read_chunk(file: _Readable) -> bytes:
    """The file's next bytes, which are empty at its end."""
    chunk: object = file.read(_CHUNK_BYTES)
    if isinstance(chunk, str):
        raise TypeError("the file gives text; open it in binary mode, as by open(path, 'rb')")
    if not isinstance(chunk, bytes | bytearray):
        raise TypeError(f"read() gave {type(chunk).__name__}, and not bytes")
    if len(chunk) > _CHUNK_BYTES:
        raise ValueError("read() gave more bytes than were asked for")
    return bytes(chunk)


def load(
    *sources: _Source | Sequence[_Source],
    skip_derived: bool = False,
    implied: bool = False,
    threads: int | None = None,
    max_depth: int | None = None,
    max_element_bytes: int | None = None,
    max_elements: int | None = None,
    max_archive_entries: int | None = None,
    max_unpacked_bytes: int | None = None,
) -> Model:
    """Loads one model from paths, bytes or binary files, or lists of them.

    Each may be SysML, KerML, JSON, MessagePack, XMI or SysON's storage, gzipped or not, or an archive of those. A path
    may be a folder. A `str` is always a path, so pass text in memory as `text.encode()`. Other threads run meanwhile.
    With `implied`, the model shows implied relationships and the standard library's elements, so that an untyped part
    has the `type` `Parts::Part`.
    """
    inputs: list[_Input] = []
    for source in sources:
        inputs += map(_classify, source if isinstance(source, list | tuple) else [source])
    if not inputs:
        raise ValueError("there is no source to load; Model() makes an empty model")
    limits = (max_depth, max_element_bytes, max_elements, max_archive_entries, max_unpacked_bytes)
    loader = _native._Loader(skip_derived, implied, threads, limits)
    for name, path_or_bytes, file in inputs:
        if path_or_bytes is not None:
            loader.read(path_or_bytes, name)
        elif file is not None:
            while chunk := _read_chunk(file):
                loader.push(chunk, name)
            loader.end_input(name)
    return loader.finish()


# As a `chain` of batches, it runs Python code only once for each batch, and not for each element.
@final
class Stream(itertools.chain[Element]):
    """The iterator that `iter_elements` returns."""

    _reader: _native._BatchReader

    @property
    def warnings(self) -> list[Finding]:
        """What reading has repaired so far, and what it kept without understanding."""
        return self._reader.warnings()


def iter_elements(
    source: _Source,
    *,
    skip_derived: bool = False,
    max_depth: int | None = None,
    max_element_bytes: int | None = None,
    max_elements: int | None = None,
    max_archive_entries: int | None = None,
    max_unpacked_bytes: int | None = None,
) -> Stream:
    """Reads the elements of a path, bytes or a binary file one by one, in constant memory.

    They stand alone: their references are unresolved, and what the input does not supply about owners and names is not
    available.
    """
    name, path_or_bytes, file = _classify(source)
    limits = (max_depth, max_element_bytes, max_elements, max_archive_entries, max_unpacked_bytes)
    reader = _native._BatchReader(path_or_bytes, name, skip_derived, limits)
    stream = cast(Stream, Stream.from_iterable(_batches(reader, file)))
    stream._reader = reader
    return stream


def _batches(reader: _native._BatchReader, file: _Readable | None) -> Iterator[Model]:
    if file is not None:
        while chunk := _read_chunk(file):
            reader.push(chunk)
            yield from iter(reader.next_batch, None)
        reader.push(b"")
    yield from iter(reader.next_batch, None)


def _require_binary(file: _Writable) -> None:
    if not hasattr(file, "write") or isinstance(file, io.TextIOBase):
        raise TypeError("expected a file that is open in binary mode, as by open(path, 'wb')")


def _write_chunks(file: _Writable, chunks: Iterable[bytes]) -> None:
    for chunk in chunks:
        while chunk:
            written = file.write(chunk)
            if isinstance(written, int) and written > 0:
                chunk = chunk[written:]
            elif written == 0:
                raise OSError("the file takes no more data")
            elif isinstance(file, io.RawIOBase):
                # A raw file returns None if it wrote nothing.
                raise BlockingIOError("the file is non-blocking, and cannot take more data now")
            else:
                # Many other objects write everything and return no count.
                break


def write(
    self: Model,
    file: _Writable,
    *,
    format: _Format = "json",
    properties: _PropertySet = "as-read",
    pretty: bool = False,
    sort: bool = False,
    gzip: bool = False,
) -> None:
    """Writes the model to a binary file object."""
    _require_binary(file)
    _write_chunks(file, _native._Encoder(self, format, properties, pretty, sort, gzip))


def write_commit(self: Diff, file: _Writable) -> None:
    """Writes the body of the commit that turns the old model into the new one to a binary file object."""
    _require_binary(file)
    body = self._commit_body()
    _write_chunks(file, (body[start : start + _CHUNK_BYTES] for start in range(0, len(body), _CHUNK_BYTES)))


Model.write = write  # type: ignore[method-assign]
Diff.write_commit = write_commit  # type: ignore[method-assign]

# Pickles and `help` show the names that users import.
load.__module__ = iter_elements.__module__ = Stream.__module__ = "sysmlio"
# The pickles of release 0.1.0 call `load` by this name.
_native.load = load  # type: ignore[attr-defined]
