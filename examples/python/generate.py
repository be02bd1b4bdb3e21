"""Generates text with a transformers model whose linear layers run on bitmill, on a GPU if there is one.

Needs `pip install 'bitmill[hf]'`. With no arguments it rounds a small dense model from Hugging Face to NVFP4.
"""

import argparse
import sys

import bitmill
import bitmill.hf  # first, since it says what to install

# isort: split
import transformers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a folder or an id")
    parser.add_argument("--quantize", metavar="FORMAT", help="for a dense model (default: nvfp4)")
    parser.add_argument("--activations", help="for FP8 weights, 'checkpoint' or 'fp8' runs W8A8")
    parser.add_argument("--device", default="auto", help="cpu, cuda or cuda:N")
    parser.add_argument("--prompt", default="What is the capital of France?")
    parser.add_argument("--tokens", type=int, default=40, help="the most to generate (default: 40)")
    arguments = parser.parse_args()
    if arguments.tokens < 1:
        parser.error(f"--tokens is {arguments.tokens}; pass 1 or more")

    try:
        is_dense = not bitmill.load(arguments.model)
        model = bitmill.hf.from_pretrained(
            arguments.model,
            quantize=arguments.quantize or ("nvfp4" if is_dense else None),
            activations=arguments.activations,
            device=arguments.device,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.model, trust_remote_code=False)
    except (OSError, RuntimeError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1

    if tokenizer.chat_template:
        chat = [{"role": "user", "content": arguments.prompt}]
        inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=True, return_tensors="pt")
    else:
        inputs = tokenizer(arguments.prompt, return_token_type_ids=False, return_tensors="pt")
    output = model.generate(**inputs.to(model.device), max_new_tokens=arguments.tokens, do_sample=False)
    start = 0 if model.config.is_encoder_decoder else inputs["input_ids"].shape[1]
    print(tokenizer.decode(output[0, start:], skip_special_tokens=True))
    return 0


if __name__ == "__main__":
    sys.exit(main())
