"""NVIDIA ModelOpt's exports. Their config imitates compressed-tensors, but their global scales are multipliers."""

from collections.abc import Collection
from dataclasses import replace

from bitmill._codes import cdiv
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.compressed_weights import ARGUMENTS
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.fp8_variants import W4AFp8
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.schemes import Method, Scheme, groups_of, has_input_scale

_BLOCK, _BLOCK_SCALES = (128, 128), ("weight_scale", "weight_scale_inv")
_ALGORITHMS = {
    "fp8": Scheme("fp8", "tensor", "fp8"),
    "w8a16_fp8": Scheme("fp8", "tensor"),
    "fp8_per_channel_per_token": Scheme("fp8", "channel", "fp8-token"),
    "fp8_pb_wo": Scheme("fp8", _BLOCK, scales=_BLOCK_SCALES),
    "fp8_pb_real": Scheme("fp8", _BLOCK, scales=_BLOCK_SCALES),
    "fp8_block_scales": Scheme("fp8", _BLOCK, "fp8-g128", scales=_BLOCK_SCALES),
    "mxfp8": Scheme("fp8", (1, 32), "fp8-g32", scales=_BLOCK_SCALES),
    "nvfp4": Scheme("nvfp4", (1, 16), "nvfp4"),
    "w4a16_nvfp4": Scheme("nvfp4", (1, 16)),
    "w4a8_nvfp4_fp8": Scheme("nvfp4", (1, 16), "fp8"),
    "mxfp4": Scheme("mxfp4", (1, 32), "mxfp4"),
    "w4a16_mxfp4": Scheme("mxfp4", (1, 32)),
    "w4a8_mxfp4_fp8": Scheme("mxfp4", (1, 32), "fp8"),
    "w8a16": Scheme("int8", "channel"),
    "w8a8_sq_per_channel": Scheme("int8", "channel", "int8"),
    "int8_pb_wo": Scheme("int8"),
    "w4a16_awq": Scheme("int4-along-n"),
    "w4a8_awq": Scheme("int4-along-n", asked="fp8"),
}
_MIXED = "mixed_precision"
_LAYER_KEYS = {"quant_algo", "group_size", "pre_quant_scale"}
_KEYS = {
    *_LAYER_KEYS,
    *("quantization", "quantized_layers", "config_groups", "quant_type", "moe_quant_algo"),
    *("kv_cache_quantized_layers", "kv_cache_schema_version", "kv_cache_deployment_supported"),
    *("smoothquant_val", "mamba_ssm_cache_dtype"),  # TensorRT-LLM's settings have these whatever the algorithm
}
# `config_groups` only restates quant_algo for other loaders.
_GROUP_KEYS = {"targets", "weights", "input_activations", "output_activations", "format", "quant_algo"}


def _scheme(settings: Settings) -> Scheme:
    label, size = settings.agreed("quant_algo"), settings.get("group_size")
    algorithm = label.choice(_ALGORITHMS)
    scheme = replace(_ALGORITHMS[algorithm], basis=f"ModelOpt's {algorithm.upper()} (from {label.file})")
    for scaled in settings.all("pre_quant_scale"):
        if scaled.value:
            raise scaled.fault(
                f", and {label.value} with scales before quantization is not supported; use a checkpoint with none"
            )
    if algorithm.endswith("_awq") and not settings.all("pre_quant_scale"):  # AWQ has them, unless it says otherwise
        raise label.unsupported("no scales before quantization (pre_quant_scale)")
    if algorithm.endswith("_awq") or algorithm == "int8_pb_wo":
        return replace(scheme, block=groups_of(size))
    if algorithm == "w4a8_nvfp4_fp8" and size.integer(16) == 32:  # its usual size
        return replace(scheme, block=(1, 32))
    if scheme.block == _BLOCK:
        return replace(scheme, block=(size.positive(128),) * 2)
    if not isinstance(scheme.block, str):
        groups = settings.get("config_groups").entries().values()
        for given in (*settings.all("group_size"), *(group["weights"]["group_size"] for group in groups)):
            if given.integer(scheme.block[1]) != scheme.block[1]:
                raise given.unsupported(f"{algorithm.upper()} in groups of {scheme.block[1]}")
    return scheme


def _fitted(scheme: Scheme, module: Module) -> Scheme:
    """Settles by the tensors what ModelOpt's labels leave open."""
    if scheme.activations == "fp8" and not has_input_scale(module):
        return replace(scheme, asked=None)  # a weight-only export has the same label
    weight, scales = module.tensors.get("weight"), module.tensors.get(module.suffix(*scheme.scales))
    is_square = not isinstance(scheme.block, str) and scheme.block[0] > 1
    if is_square and weight and scales and len(weight.shape) == 2:
        # Older exports have only blocks of 128, and their group_size says nothing about those.
        n, k = weight.shape
        if scales.size != cdiv(n, int(scheme.block[0])) * cdiv(k, int(scheme.block[1])):
            return replace(scheme, block=_BLOCK)
    return scheme


class ModelOpt(Method):
    def __init__(self, settings: Settings, other_keys: Collection[str] = ()) -> None:
        """`other_keys` are those of a method that shares the settings."""
        inner = [section["quantization"] for section in settings.sections if section["quantization"]]
        settings = Settings(*settings.sections, *inner)
        self._label = settings.agreed("quant_algo")
        self.expects_layers = bool(self._label)  # without one, only the KV cache is quantized
        is_mixed = not self._label or self._label.word() == _MIXED
        self._usual = None if is_mixed else _scheme(settings)
        settings.refuse_unknown({*_KEYS, *other_keys})
        for group in (group for groups in settings.all("config_groups") for group in groups.entries().values()):
            group.refuse_unknown(_GROUP_KEYS)
            for arguments in ("weights", "input_activations", "output_activations"):
                group[arguments].refuse_unknown(ARGUMENTS - {"actorder"})
        self._layers: dict[str, list[Setting]] = {}
        for layers in settings.all("quantized_layers"):
            for name, entry in layers.entries().items():
                self._layers.setdefault(name, []).append(entry)
        # TensorRT-LLM's script for w4afp8 writes this label and nothing else.
        is_w4afp8 = self._label and is_mixed and not settings.all("quantized_layers", "config_groups")
        self._w4afp8 = W4AFp8(Settings(Setting(self._label.file, "", {}))) if is_w4afp8 else None

    def _scheme_of(self, name: str) -> Scheme | None:
        if self._usual is not None:
            return self._usual
        while name and name not in self._layers:  # an entry may stand for all of a layer's experts
            name = name.rpartition(".")[0]
        if name not in self._layers:
            return None
        scheme = _scheme(Settings(*self._layers[name]))
        for entry in self._layers[name]:
            entry.refuse_unknown(_LAYER_KEYS)
        return scheme

    def expected(self, name: str) -> Scheme | None:
        return self._w4afp8.expected(name) if self._w4afp8 else self._scheme_of(name)

    def __call__(self, module: Module) -> LayerReader:
        if self._w4afp8 and "weight_scale_inv" in module.tensors:
            return self._w4afp8(module)
        if (scheme := self._scheme_of(module.name)) is None:
            raise module.fault(f"is quantized, but {self._label.file} gives no quant_algo for it; mend that")
        if scheme.codes == "int4-along-n" and scheme.asked:
            module.drop("weight_scale_2")  # with it, W4A8 kernels round the finished weight to FP8
        return _fitted(scheme, module).read(module)
