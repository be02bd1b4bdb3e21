"""Measures what rounding a language model to each format costs: perplexity, and KL divergence from the dense model.

Needs torch and transformers. Every model runs on the CPU in float32, so that only the format differs. Prints a Markdown
table, a row at a time. The dense model's predictions stay in memory: 4 bytes for each token and word of the vocabulary.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

import bitmill.hf
import bitmill.torch

CASES = [
    *(f"int4-{group}{zeros}" for group in ("g32", "g64", "g128", "channel") for zeros in ("", "-zeros")),
    *("nvfp4", "mxfp4", "int8-g128", "int8-channel", "int8-channel-zeros"),
    *("fp8-tensor", "fp8-channel", "fp8-g128", "fp8-block"),
    *(f"{format},activations=fp8-token" for format in ("fp8-tensor", "fp8-channel")),
    *(f"{format},activations=fp8-g128" for format in ("fp8-g128", "fp8-block")),
    *(f"{format},activations=fp8" for format in ("int4-g128", "nvfp4", "mxfp4")),
    *(f"{format},activations=int8-token" for format in ("int4-g128", "int8-channel")),
    *(f"int8-channel,head={format}" for format in ("int8-channel", "int4-g32-zeros")),
    *(f"int4-g32-zeros,head={format}" for format in ("int8-channel", "int4-g32-zeros")),
]


def case(text: str) -> tuple[str, dict[str, Any]]:
    """Its label, and the options of from_pretrained."""
    format, *rest = text.split(",")
    options: dict[str, Any] = {"quantize": format}
    label = f"`{format}`"
    for key, _, value in (each.partition("=") for each in rest):
        if key == "head":
            options["quantize"] = {"*": format, "lm_head": value}
            label += f", head in `{value}`"
        elif key == "activations":
            options["activations"] = value
            label += f", x in `{value}`"
        else:
            raise argparse.ArgumentTypeError(f"{text} has the option {key!r}; pass head=FORMAT or activations=KIND")
    return label, options


def read_windows(model: str, file: Path, count: int, length: int) -> Tensor:
    """[count, length] tokens. Each window is the middle of an equal share of the text."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise SystemExit(f"{file} cannot be read ({error}); pass a text file in UTF-8") from None
    ids = transformers.AutoTokenizer.from_pretrained(model)(text, add_special_tokens=False, verbose=False).input_ids
    if (share := len(ids) // count) < length:
        raise SystemExit(f"{file} has {len(ids)} tokens, too few for {count} windows of {length}; pass a longer text")
    return torch.tensor(ids[: count * share]).view(count, share).narrow(1, (share - length) // 2, length)


def predictions(model: Any, windows: Tensor) -> Iterator[Tensor]:
    """For each window, the log-probabilities of what follows each token but the last."""
    for window in windows:
        yield model(window[None, :-1], use_cache=False).logits[0].log_softmax(-1)


def scores(predicted: Tensor, dense: Tensor, window: Tensor) -> list[float]:
    """A window's means: the loss, its rise over the dense model's, KL(dense || predicted), and top-1 agreement."""
    loss, dense_loss = (torch.nn.functional.nll_loss(each, window[1:]) for each in (predicted, dense))
    divergence = torch.nn.functional.kl_div(predicted, dense, reduction="none", log_target=True).sum(-1).mean()
    agreement = (predicted.argmax(-1) == dense.argmax(-1)).float().mean()
    return [float(each) for each in (loss, loss - dense_loss, divergence, agreement)]


def bits_per_weight(model: Any) -> float:
    """Of the codes, scales and zero points of the rounded layers, without padding."""
    weights = [module.weight for module in model.modules() if isinstance(module, bitmill.torch.Linear)]
    bits = 0
    for weight in weights:
        parts = weight.unpack()
        bits += 8 * (parts.codes.nbytes + getattr(parts.scales, "nbytes", 0))
        if parts.zeros is not None:
            bits += parts.zeros.size * (4 if parts.packed else 8)
    return bits / sum(math.prod(weight.shape) for weight in weights)


def row(label: str, bits: float, by_window: Tensor) -> str:
    """Each ± is a standard error. Tokens of one window depend on each other, so the windows are the samples."""
    loss, rise, divergence, agreement = by_window.mean(0).tolist()
    _, rise_error, divergence_error, agreement_error = (by_window.std(0) / math.sqrt(len(by_window))).tolist()
    digits = max(0, 1 - math.floor(math.log10(divergence_error))) if divergence_error else 0
    cells = [
        label,
        f"{bits:.2f}",
        f"{math.exp(loss):.2f}",
        f"{math.expm1(rise):+.1%} ± {100 * math.exp(rise) * rise_error:.1f}",
        f"{divergence:.{digits}f} ± {divergence_error:.{digits}f}",
        f"{agreement:.1%} ± {100 * agreement_error:.1f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a text file in UTF-8")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a dense model's folder or id")
    parser.add_argument("--windows", type=int, default=16)
    parser.add_argument("--length", type=int, default=512, help="of a window, in tokens")
    parser.add_argument(
        "--cases",
        type=case,
        nargs="+",
        default=list(map(case, CASES)),
        metavar="FORMAT[,head=FORMAT][,activations=KIND]",
    )
    arguments = parser.parse_args()
    if min(arguments.windows, arguments.length) < 2:
        parser.error(f"--windows is {arguments.windows} and --length is {arguments.length}; pass 2 or more for each")
    torch.set_grad_enabled(False)
    transformers.utils.logging.disable_progress_bar()
    windows = read_windows(arguments.model, arguments.text, arguments.windows, arguments.length)
    model = transformers.AutoModelForCausalLM.from_pretrained(arguments.model)
    stored_bits = torch.finfo(model.dtype).bits
    dense = list(predictions(model.float(), windows))
    loss = sum(scores(each, each, window)[0] for each, window in zip(dense, windows, strict=True)) / len(windows)
    print("| Format | Bits per weight | Perplexity | Change | KL divergence | Same top token |")
    print("|---|---|---|---|---|---|")
    print(f"| Dense | {stored_bits} | {math.exp(loss):.2f} | | | |", flush=True)
    for label, options in arguments.cases:
        model = bitmill.hf.from_pretrained(arguments.model, dtype="float32", verbose=False, **options)
        by_window = [scores(*each) for each in zip(predictions(model, windows), dense, windows, strict=True)]
        print(row(label, bits_per_weight(model), torch.tensor(by_window, dtype=torch.float64)), flush=True)


if __name__ == "__main__":
    main()
