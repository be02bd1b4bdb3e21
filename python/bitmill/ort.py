"""bitmill inside ONNX Runtime. This only loads the plug-in: no Python runs while a session does."""

import ctypes
import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from bitmill._extras import require
from bitmill.info import install_prefix

require("ort", onnxruntime=(1, 24))

import onnxruntime  # noqa: E402

__all__ = ["PROVIDER", "InferenceSession", "library_path", "register"]

PROVIDER = "BitmillExecutionProvider"
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_FOLDER = "session.model_external_initializers_file_folder_path"
_registering = threading.Lock()

_Provider = tuple[str, dict[Any, Any]]


def library_path() -> Path:
    """The plug-in, for programs that load it themselves."""
    return install_prefix() / "libbitmill_ort.so"


def register() -> None:
    """Lets any session of this process name `PROVIDER` among its providers."""
    with _registering:
        if all(device.ep_name != PROVIDER for device in onnxruntime.get_ep_devices()):
            onnxruntime.register_execution_provider_library(PROVIDER, str(library_path()))


def InferenceSession(
    path_or_bytes: str | bytes | os.PathLike[str],
    sess_options: Any = None,
    providers: Sequence[str | _Provider] | None = None,
    provider_options: Sequence[dict[Any, Any]] | None = None,
    **kwargs: Any,
) -> Any:
    """An `onnxruntime.InferenceSession` of the same arguments, in which bitmill runs the quantized nodes that it can.

    It runs them on CUDA if that is the first provider, and else those that would have gone to the CPU's.
    """
    register()
    if providers is None and sess_options is not None and sess_options.has_providers():
        raise ValueError(
            "sess_options has providers, among which bitmill cannot take its place; pass them as providers"
        )
    if sess_options is not None and sess_options.optimized_model_filepath:
        raise ValueError(
            f"optimized_model_filepath is {sess_options.optimized_model_filepath!r}, and a model with bitmill's nodes "
            "cannot be saved; leave it empty, or save from a session of onnxruntime's own"
        )
    chosen = _with_options(providers or [], provider_options)
    if chosen and chosen[0][0] == _CUDA and _CUDA in onnxruntime.get_available_providers():
        return _rewritten_session(path_or_bytes, sess_options, chosen, int(chosen[0][1].get("device_id", 0)), kwargs)
    names = [name for name, _ in chosen]
    if PROVIDER not in names:
        chosen.insert(names.index(_CPU) if _CPU in names else len(names), (PROVIDER, {}))
    return onnxruntime.InferenceSession(path_or_bytes, sess_options, chosen, **kwargs)


def _with_options(providers: Sequence[str | _Provider], options: Sequence[dict[Any, Any]] | None) -> list[_Provider]:
    collection = onnxruntime.capi.onnxruntime_inference_collection
    known = [*onnxruntime.get_available_providers(), PROVIDER]
    return list(zip(*collection.check_and_normalize_provider_args(providers, options, known), strict=True))


class _Source(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("path", ctypes.c_char_p),
        ("bytes", ctypes.c_char_p),
        ("byte_count", ctypes.c_size_t),
        ("folder", ctypes.c_char_p),
        ("device", ctypes.c_int64),
    )


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(library_path()))
    library.bitmill_ort_rewrite.restype = library.bitmill_ort_model_bytes.restype = ctypes.c_void_p
    library.bitmill_ort_last_error.restype = ctypes.c_char_p
    return library


def _folder_in(options: Any) -> str | None:
    try:
        return str(options.get_session_config_entry(_FOLDER)) or None
    except RuntimeError:  # onnxruntime has no other way to ask for an entry
        return None


def _rewritten_session(
    model: Any, options: Any, providers: list[_Provider], device: int, kwargs: dict[str, Any]
) -> Any:
    library, is_callers = _library(), options is not None
    options = options or onnxruntime.SessionOptions()
    folder = _folder_in(options)
    source = _Source(size=ctypes.sizeof(_Source), folder=os.fsencode(folder) if folder else None, device=device)
    if isinstance(model, bytes):
        source.bytes, source.byte_count = model, len(model)
    else:
        source.path = os.fsencode(model)
    handle = ctypes.c_void_p(library.bitmill_ort_rewrite(ctypes.byref(source)))
    if not handle:
        raise RuntimeError(library.bitmill_ort_last_error().decode(errors="replace"))
    lends_folder = folder is None and not isinstance(model, bytes)
    try:
        count = ctypes.c_size_t()
        rewritten = ctypes.string_at(library.bitmill_ort_model_bytes(handle, ctypes.byref(count)), count.value)
        options.register_custom_ops_library(str(library_path()))
        if lends_folder:
            options.add_session_config_entry(_FOLDER, str(Path(model).resolve().parent))
        # onnxruntime would fall back to the CPU, where the packed weights are not.
        return onnxruntime.InferenceSession(rewritten, options, providers, **kwargs | {"enable_fallback": False})
    finally:
        library.bitmill_ort_model_destroy(handle)
        if lends_folder and is_callers:
            options.add_session_config_entry(_FOLDER, "")
