"""Checks bitmill.hf against transformers on a tiny model of one architecture.

The model's matrices have values that FP8 holds exactly, so its dense checkpoint is the twin of every quantized one,
whichever layers are rounded. Nothing here relies on what bitmill says that it did.
"""

import contextlib
import re
import shutil
from dataclasses import dataclass

from bitmill import CheckpointError
from hf_support import distance, edit_config, edit_tensors, load, torch, transformers
from tiny_models import inputs, tiny_model

FORMAT = "fp8-tensor"
# The two differ only in the order of their float32 sums, by about 1e-6. A lost tensor or step costs 1e-2 or more.
_MOST_DISTANCE = 1e-4
_STACK = re.compile(r"(experts|moe)\.(\w+_proj|w\d+_weight)(\.weight)?$|\.(input|output)_linear\.weight$")


class NoTinyModelError(Exception):
    """transformers alone cannot build, save, load or run it."""


@dataclass(frozen=True)
class Outcome:
    verdict: str  # "matches", "refused" or "wrong"
    detail: str
    report: object = None


def _fp8(weight):
    """The codes, and a scale for each matrix. Powers of two lose nothing, and differ enough to show a mix-up."""
    scales = 2.0 ** torch.randint(-10, -6, weight.shape[:-2])
    return (weight / scales[..., None, None]).to(torch.float8_e4m3fn), scales


def _quantized_copy(dense, model):
    """Every matrix and every stack of experts, as a producer of FP8 stores it."""
    turned = [each.weight for each in model.modules() if isinstance(each, transformers.Conv1D)]

    def quantize(tensors):
        # A module with other tensors than these, such as a router with a correction, is no linear layer to a producer.
        odd = {f"{key.rpartition('.')[0]}.weight" for key in tensors if not key.endswith((".weight", ".bias"))}
        odd |= {f"{key[: dot.start()]}.weight" for key in tensors for dot in list(re.finditer(r"\.", key))[:-1]}
        for key, weight in list(tensors.items()):
            if weight.ndim == 2 and weight.is_floating_point() and key.endswith(".weight") and key not in odd:
                weight = weight.t() if any(torch.equal(weight, each) for each in turned) else weight
            elif weight.ndim != 3 or not _STACK.search(key):
                continue
            tensors[key], tensors[f"{key}_scale" if key.endswith("weight") else f"{key}_weight_scale"] = _fp8(weight)

    folder = shutil.copytree(dense, dense.with_name(f"{dense.name}-fp8"))
    edit_tensors(folder, quantize)
    edit_config(folder, quantization_config={"quant_method": "fp8", "activation_scheme": "dynamic"})
    return folder


@torch.no_grad()
def _prefill(model):
    return model(**inputs(model), use_cache=False).logits


def _decode(model):
    """Steps with a cache, in which some models take another path through their weights."""
    options = {"min_new_tokens": 3, "max_new_tokens": 3, "output_logits": True, "return_dict_in_generate": True}
    return torch.stack(model.generate(**inputs(model), do_sample=False, **options).logits)


def _expectations(model_class, folder):
    reference, info = model_class.from_pretrained(folder, dtype=torch.float32, output_loading_info=True)
    if info["missing_keys"] or info["unexpected_keys"]:
        raise ValueError(f"it does not load what it saved: {sorted({*info['missing_keys'], *info['unexpected_keys']})}")
    expected = {_prefill: _prefill(reference)}
    if not expected[_prefill].isfinite().all():
        raise ValueError("its logits are not finite")
    with contextlib.suppress(Exception):  # not every tiny model can generate
        expected[_decode] = _decode(reference)
    return expected


def _compare(folder, expected, **options):
    try:
        model = load(folder, dtype=torch.float32, **options)
    except CheckpointError as error:
        return Outcome("refused", str(error).replace(str(folder), "MODEL"))
    apart = max(distance(run(model), values) for run, values in expected.items())
    report = model.bitmill_report
    steps = "" if _decode in expected else ", without generating"
    detail = f"{apart:.0e} apart{steps}; {len(report.formats)} layers on bitmill and {len(report.dense)} dense"
    return Outcome("matches" if apart < _MOST_DISTANCE else "wrong", detail, report)


def check(kind, folder):
    """The outcome of each way to load the architecture. Any error of bitmill's but a refusal is raised."""
    try:
        model = tiny_model(kind)
        model.save_pretrained(folder / "published")
        expected = {"published": _expectations(type(model), folder / "published")}
    except Exception as error:
        raise NoTinyModelError(f"{type(error).__name__}: {' '.join(str(error).split())}") from error
    # Some architectures are published under other names or shapes than the model's own, and can be saved either way.
    model.save_pretrained(folder / "own", save_original_format=False)
    if len({(folder / each / "model.safetensors").read_bytes() for each in ("published", "own")}) == 2:
        with contextlib.suppress(Exception):  # transformers cannot load every one of these
            expected["own"] = _expectations(type(model), folder / "own")
    outcomes = {}
    for layout, values in expected.items():
        outcomes[f"quantize=, {layout} layout"] = _compare(folder / layout, values, quantize=FORMAT)
        outcomes[f"FP8, {layout} layout"] = _compare(_quantized_copy(folder / layout, model), values)
    head = next((name for name, module in model.named_modules() if module is model.get_output_embeddings()), None)
    if head is not None:
        try:
            formats = {"*": FORMAT, head: FORMAT}
            outcomes["quantize=, with the head"] = _compare(
                folder / "published", expected["published"], quantize=formats
            )
        except ValueError as error:  # a head that must stay dense is no fault of the architecture's
            if not str(error).startswith(f"quantize holds {head!r}"):
                raise
    return outcomes
