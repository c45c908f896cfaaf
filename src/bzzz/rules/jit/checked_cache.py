"""Numba's disk cache, with checksums. Numba trusts its files, and LLVM aborts the process on damaged code."""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _intact(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-_CHECKSUM_BYTES]).digest() == content[-_CHECKSUM_BYTES:]


class _Files(IndexDataCacheFile):  # type: ignore[misc]
    """Each ends with its checksum, which pickle ignores. A damaged one counts as absent, and so is written again."""

    def save(self, key: Any, data: Any) -> None:
        # Two processes that save at once can leave the index pointing at each other's code.
        super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        saved_key, data = super().load(key) or (None, None)
        return data if saved_key == key else None

    def _load_index(self) -> Any:
        return super()._load_index() if _intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _intact(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        buffer = io.BytesIO()
        yield buffer
        with super()._open_for_write(filepath) as file:
            file.write(buffer.getvalue() + hashlib.sha256(buffer.getvalue()).digest())


class _Locator:
    """Numba's own would fall back on a folder whose name says nothing of the imported sources."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._py_file, self._line, self._folder = (
            function.__code__.co_filename,
            function.__code__.co_firstlineno,
            folder,
        )

    def from_function(self, *_: object) -> Self:
        return self

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)


class CheckedCache(FunctionCache):  # type: ignore[misc]
    """Whatever goes wrong with it costs a compilation, and nothing more."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        class Impl(CompileResultCacheImpl):  # type: ignore[misc]
            _locator_classes = (_Locator(function, folder),)

        self._impl_class = Impl
        super().__init__(function)
        self._cache_file = _Files(str(folder), self._impl.filename_base, folder.name)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            return super().load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)
