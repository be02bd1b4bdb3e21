"""AutoRound's own format: integers as GPTQ or AWQ packs them, and floats as compressed-tensors does."""

import re
from functools import partial

from bitmill.checkpoints import compressed_weights, floats, gptq_keys, gptq_weights
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.compressed import Activations, expected_of, read_inputs
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.expected import Expected
from bitmill.checkpoints.integers import code_bits, first_that_fits, group_size
from bitmill.checkpoints.module import Inputs, Module

_KNOWN = gptq_keys.COMMON | {"static_groups", "fmt"}
_KNOWN |= {"activation_scheme", "weight_block_size"}  # copies of act_dynamic and group_size, for engines
# The first of these that is a part of packing_format gives the layout. The other parts name kernels.
_LAYOUTS = {"auto_awq": "awq", "awq": "awq", "gptqmodel": "gptq-v2", "auto_gptq": "gptq", "gptq": "gptq"}
_LAYOUTS |= {"llm_compressor": "", "fp8": "", "fp8_static": "", "auto_round": "gptq-v2"}  # "" has only floats
_KERNELS = {"exllamav2", "tritonv2", "triton", "cuda", "gemm"}
_FLOATS = re.compile(r"(mx_|nv_)?(?:fp|float)(?:4|8|4e2m1|8e4m3|8_e4m3)?(?:_sym|_rceil|_with_static_gs)?")
_FLOAT_KINDS = {("mx_", 4): "mxfp4", ("mx_", 8): "fp8", ("nv_", 4): "nvfp4", (None, 8): "fp8"}
_PATTERN_SIGNS = set("*+?^$()[]{}|\\")

_Scheme = gptq_weights.Scheme | compressed_weights.Scheme


def _packing(settings: Settings) -> tuple[Setting, str]:
    """The label, and the layout of integers. Before 0.5 the label was `backend`, which later only picks a kernel."""
    label, backend = settings.agreed("packing_format"), settings.get("backend")
    if not label and {"auto_round", "auto_awq", "auto_gptq", "awq", "gptq"} & set(backend.word("").split(":")):
        label = backend
    parts = set(label.word("auto").split(":"))
    if parts == {"auto"}:
        return label, "gptq"
    if not parts & _LAYOUTS.keys() or parts - _LAYOUTS.keys() - _KERNELS:
        raise label.unsupported("auto_round, alone or with :auto_gptq, :auto_awq, :gptqmodel, :llm_compressor or :fp8")
    return label, next(layout for part, layout in _LAYOUTS.items() if part in parts)


def _integers(settings: Settings) -> gptq_weights.Scheme:
    label, layout = _packing(settings)
    bits, size = code_bits(settings.get("bits")), settings.get("group_size")
    if not layout or (layout == "awq" and bits not in (4, 5, 6, 7)):
        raise label.fault(f", which does not hold {bits}-bit integers; mend the setting that is wrong")
    if layout == "gptq":
        layout = gptq_keys.autoround_layout(settings, bits)
    versions = "auto_round:auto_gptq", "auto_round"
    symmetric, act_order = settings.get("sym").flag(False), gptq_keys.act_order(settings)
    return gptq_weights.Scheme(
        layout, bits, group_size(size), symmetric, size.file, act_order, "packing_format", versions
    )


def _floats(settings: Settings) -> compressed_weights.Scheme:
    name, bits, size = settings.get("data_type"), settings.get("bits").integer(), settings.get("group_size")
    match = _FLOATS.fullmatch(name.word())
    if not match or (kind := _FLOAT_KINDS.get((match[1], bits))) is None:
        raise name.fault(f" with {bits} bits, which is not supported; use integers, FP8, MXFP8, MXFP4 or NVFP4")
    settings.get("fmt").choice(("e4m3",), "e4m3")
    if match[1] and size.integer() != (usual := 32 if match[1] == "mx_" else 16):
        raise size.unsupported(f"{name.word()} in groups of {usual}")
    block: tuple[int, int] | str
    if isinstance(size.value, list):
        block = size.block()
    else:
        block = {0: "tensor", -1: "channel"}.get(size.integer()) or (1, group_size(size))
    described = f"AutoRound's {name.word()} with {bits} bits and group_size {size.value} (from {size.file})"
    version = settings.get("autoround_version")
    return compressed_weights.Scheme("mixed-precision", kind, bits, True, block, False, described, version)


def _scheme(settings: Settings) -> _Scheme | None:
    if settings.get("bits").integer() >= 16:
        return None
    return (
        _integers(settings) if settings.get("data_type").word("int") in gptq_keys.INTEGER_TYPES else _floats(settings)
    )


def _activations(settings: Settings) -> Activations | None:
    if (name := gptq_keys.activation_type(settings)) is None:
        return None
    group, is_static = settings.get("act_group_size").integer(0), not settings.get("act_dynamic").flag(True)
    return Activations(name, max(group, 0), is_static, group == 0, settings.get("act_sym").flag(True))


def _read(settings: Settings, module: Module) -> LayerReader:
    if (scheme := _scheme(settings)) is None:
        bits = settings.get("bits")
        raise module.fault(f"is quantized, but in {bits.file} {bits}; mend that")
    if isinstance(scheme, gptq_weights.Scheme):
        return module.finish(gptq_weights.weight_of(module, scheme), Inputs(None, gptq_keys.activation_type(settings)))
    if scheme.kind == "fp8" and "weight_scale_inv" in module.tensors:  # DeepSeek's name for the multipliers of blocks
        module.basis = scheme.described
        packing = floats.fp8(module, "weight_scale_inv", scheme.block)
    else:
        packing = compressed_weights.weight_of(module, scheme)
    return module.finish(packing, read_inputs(module, scheme, _activations(settings)))


class AutoRound:
    expects_layers = True

    def __init__(self, settings: Settings) -> None:
        _packing(settings)
        _scheme(settings)
        settings.refuse_unknown(_KNOWN)
        gptq_keys.check_records(settings)
        self._settings, extra = settings, settings.get("extra_config")
        self._overrides = extra.entries()
        self._patterns = {key: extra.pattern(key) for key in self._overrides if _PATTERN_SIGNS.intersection(key)}

    def __call__(self, module: Module) -> LayerReader:
        # Only a layer's own entry is certain: one that a pattern names may have been put back to the usual scheme.
        choices = self._choices(module.name) + ([] if module.name in self._overrides else [self._settings])
        return first_that_fits(module, [partial(_read, settings) for settings in choices])

    def expected(self, name: str) -> Expected | None:
        choices = self._choices(name)
        blocks = self._settings.get("block_name_to_quantize", "to_quant_block_names").value
        starts = blocks.split(",") if isinstance(blocks, str) else blocks
        is_inside = not starts or any(not isinstance(each, str) or name.startswith(each.strip()) for each in starts)
        if not choices and (name.endswith("lm_head") or not is_inside):
            return None
        settings = choices[0] if choices else self._settings
        scheme = _scheme(settings)
        if isinstance(scheme, gptq_weights.Scheme):
            return Expected(scheme.format, None, "float16")
        return None if scheme is None else expected_of(scheme, _activations(settings))

    def _choices(self, name: str) -> list[Settings]:
        """With each entry of extra_config that names the module, or its end, from the strongest."""
        keys = [name]
        if name not in self._overrides:
            ends = [name[match.end() :] for match in re.finditer(r"\.", name)]
            keys = [key for key, pattern in self._patterns.items() if pattern.search(name)]
            keys = [end for end in ends if end in self._overrides] + keys
        return [Settings(self._overrides[key], *self._settings.sections) for key in keys]
