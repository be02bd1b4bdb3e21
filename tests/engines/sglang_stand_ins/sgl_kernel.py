"""Stands in for SGLang's compiled kernels, which it imports even where it calls none."""


def __getattr__(name):
    if name.startswith("__") or name == "scalar_type":
        raise AttributeError(name)

    def refuse(*_, **__):
        raise RuntimeError(f"sgl_kernel.{name} is not installed")

    return refuse
