"""Checks bitmill.hf on a tiny model of every causal-LM architecture in the installed transformers."""

import argparse
import json
import resource
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))

from architecture_support import NoTinyModelError, check
from hf_support import transformers
from tiny_models import architectures

_MOST_MEMORY = 8 << 30  # so that a model which is not tiny fails alone, and does not take the machine with it
_VERDICTS = ("wrong", "crashed", "no tiny model", "refused", "matches")  # an architecture counts as its worst


def run_one(kind):
    """For each way to load it, the verdict and the details."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            return {way: [each.verdict, each.detail] for way, each in check(kind, Path(folder)).items()}
        except NoTinyModelError as error:
            return {"transformers": ["no tiny model", str(error)]}
        except Exception:
            return {"bitmill": ["crashed", traceback.format_exc(-3)]}


def worst(ways):
    return min((verdict for verdict, _ in ways.values()), key=_VERDICTS.index)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="MODEL_TYPE", help="by default, all of them")
    parser.add_argument("--results", type=Path, default=Path("build/architectures.jsonl"), help="a line for each")
    parser.add_argument("--resume", action="store_true", help="keep the results that are there, and run the rest")
    parser.add_argument("--multimodal", action="store_true", help="take the image-and-text models instead, on text")
    arguments = parser.parse_args()
    if unknown := set(arguments.kinds) - {*architectures(), *architectures(multimodal=True)}:
        parser.error(f"transformers {transformers.__version__} has no language model of the type {min(unknown)}")
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)

    kinds, results = arguments.kinds or architectures(arguments.multimodal), {}
    if arguments.resume and arguments.results.exists():
        for line in map(json.loads, arguments.results.read_text().splitlines()):
            if line["transformers"] == transformers.__version__:
                results[line["kind"]] = line["ways"]
    arguments.results.parent.mkdir(parents=True, exist_ok=True)
    with arguments.results.open("a" if arguments.resume else "w", buffering=1) as file:
        for kind in kinds:
            if kind not in results:
                results[kind] = run_one(kind)
                print(
                    json.dumps({"transformers": transformers.__version__, "kind": kind, "ways": results[kind]}),
                    file=file,
                )
            print(f"{kind}: {worst(results[kind])}", flush=True)
            for way, (verdict, detail) in results[kind].items():
                if verdict != "matches":
                    print(f"  {way}: {verdict}: {detail}", flush=True)

    counts = Counter(worst(results[kind]) for kind in kinds)
    summary = ", ".join(f"{verdict}: {counts[verdict]}" for verdict in reversed(_VERDICTS))
    print(f"{len(kinds)} architectures of transformers {transformers.__version__}. {summary}")
    return bool(counts["wrong"] or counts["crashed"])


if __name__ == "__main__":
    sys.exit(main())
