"""Lets SGLang import the packages of GPU kernels that it would have on a GPU. A kernel that is called raises."""

import sys
import traceback
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGES = ("sgl_kernel", "tvm_ffi", "flashinfer")


class _Anything(type):
    """A class, since SGLang also derives from these names and has them in annotations."""

    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return _Anything(f"{cls.__name__}.{name}", (), {})

    def __call__(cls, *arguments, **_):
        if not any("importlib" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(None)):
            raise RuntimeError(f"{cls.__name__} is not installed")
        return arguments[0] if len(arguments) == 1 and callable(arguments[0]) else cls  # as a decorator


class _Package(ModuleType):
    def __getattr__(self, name):
        if name.startswith("__") or name == "scalar_type":
            raise AttributeError(name)
        return _Anything(f"{self.__name__}.{name}", (), {})


class _Finder:
    def find_spec(self, name, *_):
        if name.partition(".")[0] in PACKAGES and name != "sgl_kernel.scalar_type":
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        return _Package(spec.name)

    def exec_module(self, module):
        pass


def install():
    sys.meta_path.insert(0, _Finder())
