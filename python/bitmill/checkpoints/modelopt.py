"""NVIDIA ModelOpt's exports. Their config imitates compressed-tensors, but their global scales are multipliers."""

from bitmill.checkpoints import floats
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.module import Inputs, Module

_ALGORITHMS = ("fp8", "fp8_per_channel_per_token", "fp8_pb_wo", "nvfp4", "w4a16_nvfp4")
_MIXED = "mixed_precision"


def _algorithm(settings: Settings, *others: str) -> str:
    algorithm = settings.get("quant_algo").choice((*_ALGORITHMS, *others))
    if algorithm.endswith("nvfp4"):
        groups = settings.get("config_groups").entries().values()
        for size in (*settings.all("group_size"), *(group["weights"]["group_size"] for group in groups)):
            if size.integer(16) != 16:
                raise size.unsupported("NVFP4 in groups of 16")
        for scaled in settings.all("pre_quant_scale"):
            if scaled.value:
                raise scaled.unsupported("no scales before quantization")
    return algorithm


class ModelOpt:
    def __init__(self, settings: Settings) -> None:
        settings = Settings(*(section["quantization"] or section for section in settings.sections))
        self._label = settings.get("quant_algo")
        self.expects_layers = bool(self._label)  # without one, only the KV cache is quantized
        self._algorithm = _algorithm(settings, _MIXED) if self._label else None
        self._layers: dict[str, Setting] = {}
        for layers in reversed(settings.all("quantized_layers")):
            self._layers |= layers.entries()

    def _algorithm_of(self, module: Module) -> str:
        if self._algorithm not in (None, _MIXED):
            return self._algorithm
        name = module.name
        while name and name not in self._layers:  # an entry may stand for all of a layer's experts
            name = name.rpartition(".")[0]
        if name not in self._layers:
            raise module.fault(f"is quantized, but {self._label.file} gives no quant_algo for it; mend that")
        return _algorithm(Settings(self._layers[name]))

    def __call__(self, module: Module) -> LayerReader:
        algorithm = self._algorithm_of(module)
        module.basis = f"ModelOpt's {algorithm.upper()} (from {self._label.file})"
        module.drop("input_scale")  # where it counts, it is read below
        if algorithm == "fp8":
            packing = floats.fp8(module, "weight_scale", "tensor")
            scale = module.optional_scalar("input_scale")  # a weight-only export has the same label
            return module.finish(packing, Inputs("fp8", scale=scale) if scale else None)
        if algorithm == "fp8_per_channel_per_token":
            return module.finish(floats.fp8(module, "weight_scale", "channel"), Inputs("fp8-token"))
        if algorithm == "fp8_pb_wo":
            return module.finish(floats.fp8(module, "weight_scale", (128, 128), split_axes=True))
        packing = floats.nvfp4(module, "weight", "weight_scale_2", divides=False)
        inputs = Inputs(None, "nvfp4", module.optional_scalar("input_scale")) if algorithm == "nvfp4" else None
        return module.finish(packing, inputs)
