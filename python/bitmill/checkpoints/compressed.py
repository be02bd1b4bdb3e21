"""compressed-tensors: which scheme a module has, and how it quantizes activations."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bitmill.checkpoints.checkpoint import CheckpointError, LayerReader
from bitmill.checkpoints.compressed_weights import Scheme, read_scheme, strategy_of, weight_of
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.module import Inputs, Module

_EMBEDDING = re.compile(r"(^|\.)(embed_tokens\w*|\w*embeddings?|wte|wpe)$")
_EXACT, _PATTERN, _CLASS = range(3)  # from the strongest match


class _Targets:
    """A list of module names, "re:" patterns and class names."""

    def __init__(self, setting: Setting) -> None:
        self._names = set(setting.texts())
        self._patterns = [setting.pattern(name[3:]) for name in setting.texts() if name.startswith("re:")]

    def names(self, module: Module) -> int | None:
        """How strongly, if at all. The files do not say what class a module has, so its name must."""
        names = [module.name, *([module.expert.stack] if module.expert else [])]
        if self._names.intersection(names):
            return _EXACT
        if any(pattern.match(name) for pattern in self._patterns for name in names):
            return _PATTERN
        return _CLASS if ("Embedding" if _EMBEDDING.search(module.name) else "Linear") in self._names else None


@dataclass(frozen=True)
class _Group:
    targets: _Targets
    scheme: Scheme
    inputs: Callable[[Module], Inputs]


def _input_reader(arguments: Setting, scheme: Scheme) -> Callable[[Module], Inputs]:
    kind, bits = arguments["type"].choice(("int", "float"), "int"), arguments["num_bits"].integer(8)
    dynamic = arguments["dynamic"]
    is_local = isinstance(dynamic.value, str) and bool(dynamic.choice(("local",)))
    is_static = not is_local and not dynamic.flag(False)
    strategy = strategy_of(arguments)
    group = arguments["group_size"].integer(0) if strategy.endswith("group") else 0
    name = f"{'int' if kind == 'int' else 'fp'}{bits}"
    if name == "fp4":
        name = "mxfp4" if group == 32 else "nvfp4"
    runs = name == scheme.kind == "fp8"

    def read(module: Module) -> Inputs:
        module.drop("input_scale", "input_zero_point", "input_global_scale")
        if not arguments:
            return Inputs()
        if runs and is_static and strategy == "tensor":
            return Inputs("fp8", scale=module.scalar("input_scale"))
        if runs and not is_static and group in (0, 128):
            return Inputs("fp8-g128" if group else "fp8-token")
        if name == "nvfp4":
            return Inputs(None, name, module.optional_scalar("input_global_scale"), divides=True)
        scale = module.optional_scalar("input_scale") if is_static and strategy == "tensor" else None
        return Inputs(None, f"{name}-g{group}" if runs and group else name, scale)

    return read


class CompressedTensors:
    def __init__(self, settings: Settings) -> None:
        for extra in settings.all("transform_config", "sparsity_config"):
            if extra.value:
                raise extra.unsupported("neither rotations nor sparsity")
        self._ignore = _Targets(settings.get("ignore"))
        self._groups = []
        groups = settings.get("config_groups")
        self._file = groups.file
        for group in groups.entries().values():
            if group["weights"]:  # others quantize only the KV cache or attention
                scheme = read_scheme(group["weights"], group["format"] or settings.get("format"))
                inputs = _input_reader(group["input_activations"], scheme)
                self._groups.append(_Group(_Targets(group["targets"]), scheme, inputs))
        self.expects_layers = bool(self._groups)

    def __call__(self, module: Module) -> LayerReader:
        if self._ignore.names(module) is not None:
            raise module.fault(f"is quantized, but ignore in {self._file} leaves it out; mend that")
        ranks = [(group.targets.names(module), group) for group in self._groups]
        best = min((rank for rank, _ in ranks if rank is not None), default=None)
        # With one group there is no doubt, even if modules were renamed on saving or have a class of their own.
        if best is None and len(self._groups) != 1:
            raise module.fault(f"is quantized, but no targets of config_groups in {self._file} name it; mend that")
        # Writers break ties in different ways, so among equal matches the tensors choose.
        errors = []
        for group in (group for rank, group in ranks if rank == best):
            attempt = Module(module.name, module.tensors, module.expert)
            try:
                return attempt.finish(weight_of(attempt, group.scheme), group.inputs(attempt))
            except CheckpointError as error:
                errors.append(error)
        raise errors[0]
