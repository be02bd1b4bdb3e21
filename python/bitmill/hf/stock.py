"""Whether a module still computes what its library wrote. Only then may bitmill compute that in its place."""

import inspect
from typing import Any

import torch
from torch.nn.modules import module as torch_module

_LIBRARIES = ("bitmill", "torch", "transformers", "kernels")  # the last wraps some of transformers' methods
_stock_forwards: dict[type, Any] = {}


def _is_its_own(kind: type) -> bool:
    """A patch may borrow the name of the function that it wraps, but not its code or its globals."""
    home = next(each for each in kind.__mro__ if "forward" in vars(each))
    function = vars(home)["forward"]
    home = vars(home).get("extension", home)  # transformers may wrap a fused block's `forward` in its subclass
    while inspect.isfunction(function) and function.__globals__.get("__name__", "").partition(".")[0] in _LIBRARIES:
        if not hasattr(function, "__wrapped__"):
            return function.__code__.co_qualname == f"{home.__qualname__}.forward"
        function = function.__wrapped__
    return False


def definition(module: Any) -> tuple[str, str]:
    """The Python module and the class or function that hold the code of `forward`. A patch cannot fake these."""
    forward = type(module).forward
    code = getattr(forward, "__code__", None)
    return (forward.__globals__.get("__name__"), code.co_qualname.partition(".")[0]) if code else ("", "")


def is_library_code(function: Any) -> bool:
    """By where it was written, since a patch may borrow the name of what it wraps."""
    home = function.__globals__.get("__name__") if inspect.isfunction(function) else type(function).__module__
    return str(home).partition(".")[0] in _LIBRARIES


def learn(*kinds: Any) -> None:
    """Looks at classes once, so that each call needs only a comparison, which a compiler can trace too."""
    _stock_forwards.update({kind: kind.forward for kind in kinds if _is_its_own(kind)})


def is_stock(kind: Any) -> bool:
    """False for a class that was never learnt, or whose `forward` has been patched."""
    return _stock_forwards.get(kind) is kind.forward


def is_intercepted(module: Any) -> bool:
    """Whether a call of the module runs other code before its class's `forward`, or in its place."""
    has_own_call = type(module).__call__ is not torch.nn.Module.__call__
    return has_own_call or bool(module._forward_pre_hooks) or "forward" in module.__dict__


def has_global_hooks() -> bool:
    """Those must see every module's call."""
    return bool(torch_module._global_forward_hooks) or bool(torch_module._global_forward_pre_hooks)


def is_untouched(module: Any, kind: Any) -> bool:
    return type(module) is kind and is_stock(kind) and not (module._forward_hooks or is_intercepted(module))
