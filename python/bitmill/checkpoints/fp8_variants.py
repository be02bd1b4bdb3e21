"""FP8 under labels of its own: FBGEMM's, Mistral's, and "w4afp8", whose experts are int4."""

from dataclasses import replace

from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Settings
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.schemes import Method, Scheme, dynamic_fp8, groups_of, has_input_scale, multiplying

_MISTRAL_SCALES = ("qscale_weight", "weight_scale")  # as it is stored, and as a Module has it


class Fbgemm(Method):
    def __init__(self, settings: Settings) -> None:
        settings.refuse_unknown(("activation_scale_ub",))
        # FBGEMM clips each token at activation_scale_ub, which has a default. "fp8-token" never clips.
        self._scheme = Scheme("fp8", "channel", "fp8-token-clipped", f"fbgemm_fp8 (from {settings.sections[0].file})")

    def expected(self, name: str) -> Scheme:
        return self._scheme

    def __call__(self, module: Module) -> LayerReader:
        module.drop("input_scale_ub")
        return self._scheme.read(module)


class Mistral(Method):
    """The `quantization` of params.json."""

    def __init__(self, settings: Settings) -> None:
        sides = ("block_size_out", "block_size_in")
        settings.refuse_unknown(("qformat_weight", "qscheme_weight", "qscheme_act", *sides, "use_ue8m0_for_qscales"))
        label = settings.get("qformat_weight")
        label.choice(("fp8_e4m3",))
        sharing = settings.get("qscheme_weight").choice(("tensor", "block"), "tensor")
        rows, columns = (settings.get(side).positive() if sharing == "block" else 1 for side in sides)
        block = (rows, columns) if sharing == "block" else sharing
        self._inputs = settings.get("qscheme_act")
        is_static = self._inputs.choice(("tensor", "block", "no_scales"), sharing) == "tensor"
        basis = f"Mistral's FP8 with a scale per {sharing} (from {label.file})"
        asked = "fp8" if is_static else dynamic_fp8(block)
        self._scheme = Scheme("fp8", block, asked, basis, _MISTRAL_SCALES, float_scales=None)

    def expected(self, name: str) -> Scheme:
        return self._scheme

    def __call__(self, module: Module) -> LayerReader:
        if self._scheme.activations != "fp8" or has_input_scale(module):
            return self._scheme.read(module)
        if self._inputs:
            raise module.fault(f"has no qscale_act, though in {self._inputs.file} {self._inputs}; download it again")
        return replace(self._scheme, asked=dynamic_fp8(self._scheme.block)).read(module)


class W4AFp8(Method):
    """Block FP8, but for the routed experts. TensorRT-LLM's script writes it, and SGLang and vLLM read it."""

    def __init__(self, settings: Settings) -> None:
        schemes = ("activation_scheme", "linear_activation_scheme", "moe_activation_scheme")
        settings.refuse_unknown((*schemes, "fmt", "scale_fmt", "weight_block_size", "group_size", "moe_group_size"))
        settings.get("fmt").choice(("e4m3",), "e4m3")
        size, group = settings.get("weight_block_size"), settings.get("moe_group_size", "group_size")
        block = size.block() if size else (128, 128)
        self._fp8 = multiplying(block, False, f"w4afp8's FP8 in blocks of {list(block)} (from {size.file})")
        basis = f"w4afp8's int4 in groups of {group.integer(128)} (from {group.file})"
        self._int4 = Scheme("int4-along-k", groups_of(group, 128), "fp8", basis, self._fp8.scales)

    def expected(self, name: str) -> Scheme:
        return self._int4 if ".experts." in f".{name}" else self._fp8

    def __call__(self, module: Module) -> LayerReader:
        weight = module.tensors.get("weight")
        return (self._int4 if weight and weight.dtype in ("int8", "uint8") else self._fp8).read(module)
