"""The one way numba kernels are compiled."""

import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL while running."""
    return _compile(function)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered so that they vectorise; comparisons stay exact."""
    return _compile(function, fastmath={"reassoc", "nsz"})


def inner_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, so it can skip reference counts, and is inlined into its callers.

    Counting references to the arrays in a named tuple, at every call, doubles the time of a sweep.
    """
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    try:
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        logging.getLogger("gensim_rg").debug("%s will be compiled on every run", function.__name__)
    return cast(Function, compiled)


class _CacheFiles(caching.CompileResultCacheImpl):
    """Kept beside the source only as a last resort: pip would leave them there, to hide the next install."""

    _locator_classes = sorted(
        caching.CompileResultCacheImpl._locator_classes, key=lambda locator: "InTree" in locator.__name__
    )


class _Cache(caching.FunctionCache):
    """numba watches a kernel's own file alone, so after an upgrade it would run the old code of the rest."""

    _impl_class = _CacheFiles

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        key = super()._index_key(signature, codegen)  # type: ignore[no-untyped-call]
        return key, _sources_digest(self._py_func.__module__)


@functools.cache
def _sources_digest(module: str) -> str:
    """A hash of the module, of those whose kernels it imports at any depth, and of how all are compiled.

    It takes in the numbers that they import too, since numba builds those into the machine code.
    """
    modules = [module]
    for name in modules:
        called = {value.__module__ for value in vars(sys.modules[name]).values() if is_jitted(value)}
        modules += sorted(called.difference(modules))
    files = [__file__, Path(__file__).with_name("simd.py"), *(sys.modules[name].__file__ for name in modules)]
    values = (value for name in modules for value in vars(sys.modules[name]).values())
    numbers = repr([value for value in values if isinstance(value, int | float)]).encode()
    return hashlib.sha256(b"".join(Path(str(file)).read_bytes() for file in files) + numbers).hexdigest()


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger("gensim_rg").warning("gensim_rg is compiling its kernels; later runs reuse them.")


class _CompileListener(event.Listener):
    """numba raises this event only when the disk cache misses."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("gensim_rg"):
            _announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
