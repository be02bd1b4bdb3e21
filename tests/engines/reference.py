"""What transformers makes of a checkpoint's dense twin, and how near an engine must come to that."""

import torch
import transformers

from checkpoints import VOCABULARY

NEW_TOKENS = 8
# Relative distances between two sets of logits. A layer that is misread, or a lost residual, gives 0.3 or more.
BOUNDS = {"float32": 1e-4, "float16": 0.01, "bfloat16": 0.06, "fp8": 0.2}


def prompts(folder, count=2, length=12):
    """Of one length. A real model gets real text."""
    if not (folder / "tokenizer.json").exists():
        return torch.randint(3, VOCABULARY, (count, length), generator=torch.Generator().manual_seed(0)).tolist()
    text = "The capital of France is Paris. The capital of Italy is Rome. The capital of Spain is Madrid. " * length
    ids = transformers.AutoTokenizer.from_pretrained(folder)(text).input_ids
    return [ids[first : first + length] for first in range(count)]


@torch.no_grad()
def reference_logits(twin, prompts, tokens):
    """[prompt, new token, vocabulary] in float32, given the engine's own tokens so far."""
    model = transformers.AutoModelForCausalLM.from_pretrained(twin, dtype=torch.float32, device_map=None)
    ids = torch.cat([torch.tensor(prompts), torch.tensor(tokens)[:, :-1]], 1)
    return model(ids).logits[:, len(prompts[0]) - 1 :]


def distances(logits, reference):
    return (logits - reference).norm(dim=-1) / reference.norm(dim=-1)


def assert_near(logits, reference, kind):
    assert distances(logits, reference).max() <= BOUNDS[kind], distances(logits, reference)


def assert_greedy(tokens, reference, kind):
    """Each token is the reference's best, or level with that to within rounding."""
    chosen = reference.gather(-1, torch.tensor(tokens)[..., None])[..., 0]
    assert (reference.amax(-1) - chosen <= BOUNDS[kind] * reference.std(-1)).all()
