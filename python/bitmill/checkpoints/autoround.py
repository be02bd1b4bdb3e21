"""AutoRound's own format: integers as GPTQ or AWQ packs them, and floats as compressed-tensors does."""

import re
from functools import partial

from bitmill.checkpoints import gptq_keys
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.compressed_weights import Compressed
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.floats import Block
from bitmill.checkpoints.gptq_weights import Packed
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.schemes import Method, Scheme, groups_of, integer_codes

_KNOWN = gptq_keys.COMMON | {"static_groups", "fmt"}
_KNOWN |= {"activation_scheme", "weight_block_size"}  # copies of act_dynamic and group_size, for engines
# The first of these that is a part of packing_format gives the layout. The other parts name kernels.
_LAYOUTS = {"auto_awq": "awq", "awq": "awq", "gptqmodel": "gptq-v2", "auto_gptq": "gptq", "gptq": "gptq"}
_LAYOUTS |= {"llm_compressor": "", "fp8": "", "fp8_static": "", "auto_round": "gptq-v2"}  # "" has only floats
_KERNELS = {"exllamav2", "tritonv2", "triton", "cuda", "gemm"}
_FLOATS = re.compile(r"(mx_|nv_)?(?:fp|float)(?:4|8|4e2m1|8e4m3|8_e4m3)?(?:_sym|_rceil|_with_static_gs)?")
_FLOAT_KINDS = {("mx_", 4): "mxfp4", ("mx_", 8): "fp8", ("nv_", 4): "nvfp4", (None, 8): "fp8"}
_PATTERN_SIGNS = set("*+?^$()[]{}|\\")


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


def _integers(settings: Settings) -> Packed:
    label, layout = _packing(settings)
    codes, bits, size = integer_codes(settings.get("bits")), settings.get("bits").integer(), settings.get("group_size")
    if not layout or (layout == "awq" and bits not in (4, 5, 6, 7)):
        raise label.fault(f", which does not hold {bits}-bit integers; mend the setting that is wrong")
    if layout == "gptq":
        layout = gptq_keys.autoround_layout(settings, bits)
    return Packed(
        codes,
        groups_of(size),
        gptq_keys.activation_type(settings),
        symmetric=settings.get("sym").flag(False),
        act_order=gptq_keys.act_order(settings),
        layout=layout,
        file=size.file,
        version_key="packing_format",
        versions=("auto_round:auto_gptq", "auto_round"),
    )


def _floats(settings: Settings) -> Compressed:
    name, bits, size = settings.get("data_type"), settings.get("bits").integer(), settings.get("group_size")
    match = _FLOATS.fullmatch(name.word())
    if not match or (kind := _FLOAT_KINDS.get((match[1], bits))) is None:
        raise name.fault(f" with {bits} bits, which is not supported; use integers, FP8, MXFP8, MXFP4 or NVFP4")
    settings.get("fmt").choice(("e4m3",), "e4m3")
    if match[1] and size.integer() != (usual := 32 if match[1] == "mx_" else 16):
        raise size.unsupported(f"{name.word()} in groups of {usual}")
    block: Block = size.block() if isinstance(size.value, list) else groups_of(size) if size.integer() else "tensor"
    basis = f"AutoRound's {name.word()} with {bits} bits and group_size {size.value} (from {size.file})"
    scales = "weight_scale", "weight_scale_inv"  # the second is DeepSeek's name for the multipliers of blocks
    scheme = Compressed(kind, block, basis=basis, scales=scales, version=settings.get("autoround_version"))
    if (asked := gptq_keys.activation_type(settings)) is None:
        return scheme
    group, static = settings.get("act_group_size").integer(0), not settings.get("act_dynamic").flag(True)
    symmetric = settings.get("act_sym").flag(True)
    return scheme.with_inputs(asked, max(group, 0), static=static, per_tensor=group == 0, symmetric=symmetric)


def _scheme(settings: Settings) -> Scheme | None:
    if settings.get("bits").integer() >= 16:
        return None
    is_integer = settings.get("data_type").word("int") in gptq_keys.INTEGER_TYPES
    return _integers(settings) if is_integer else _floats(settings)


def _read(settings: Settings, module: Module) -> LayerReader:
    if (scheme := _scheme(settings)) is None:
        bits = settings.get("bits")
        raise module.fault(f"is quantized, but in {bits.file} {bits}; mend that")
    return scheme.read(module)


class AutoRound(Method):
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
        return module.first_that_fits(partial(_read, settings) for settings in choices)

    def expected(self, name: str) -> Scheme | None:
        choices = self._choices(name)
        blocks = self._settings.get("block_name_to_quantize", "to_quant_block_names").value
        starts = blocks.split(",") if isinstance(blocks, str) else blocks
        is_inside = not starts or any(not isinstance(each, str) or name.startswith(each.strip()) for each in starts)
        if not choices and (name.endswith("lm_head") or not is_inside):
            return None
        return _scheme(choices[0] if choices else self._settings)

    def _choices(self, name: str) -> list[Settings]:
        """With each entry of extra_config that names the module, or its end, from the strongest."""
        keys = [name]
        if name not in self._overrides:
            ends = [name[match.end() :] for match in re.finditer(r"\.", name)]
            keys = [key for key, pattern in self._patterns.items() if pattern.search(name)]
            keys = [end for end in ends if end in self._overrides] + keys
        return [Settings(self._overrides[key], *self._settings.sections) for key in keys]
