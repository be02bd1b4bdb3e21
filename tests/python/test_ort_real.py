"""A real language model, quantized by onnxruntime's own quantizer, with and without the plug-in."""

import numpy as np
import pytest

from hf_support import torch, transformers
from ort_support import CPU, assert_close, onnx, onnxruntime, open_session, profiled
from test_hf_real import folder  # noqa: F401

NEW_TOKENS = 12
pytestmark = pytest.mark.filterwarnings("ignore")  # the exporter's


class Logits(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, ids):
        causal = torch.full((1, 1, ids.shape[1], ids.shape[1]), -1e9).triu(1)
        return self.model(ids, attention_mask=causal, use_cache=False).logits


def greedy(session, ids):
    """The last NEW_TOKENS places are filled in turn. No earlier place sees them."""
    ids = ids.copy()
    for place in range(-NEW_TOKENS, 0):
        ids[0, place] = session.run(None, {"ids": ids})[0][0, place - 1].argmax()
    return ids[0, -NEW_TOKENS:]


def test_the_greedy_text_is_the_same(folder, tmp_path):  # noqa: F811
    pytest.importorskip("onnx_ir")
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    chat = [{"role": "user", "content": "What is the capital of France?"}]
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=True)["input_ids"]
    ids, path = np.array([prompt + [0] * NEW_TOKENS]), str(tmp_path / "model.onnx")
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
    torch.onnx.export(Logits(model).eval(), (torch.from_numpy(ids),), path, input_names=["ids"], dynamo=False)
    quantizer = MatMulNBitsQuantizer(path, block_size=32)
    quantizer.process()
    quantizer.model.save_model_to_file(path, use_external_data_format=True)

    stock = onnxruntime.InferenceSession(path, providers=[CPU])
    logits, ours = profiled(path, {"ids": ids}, "provider", tmp_path)
    assert ours == sum(node.op_type == "MatMulNBits" for node in quantizer.model.nodes()) >= 30 * 7
    assert_close(logits, stock.run(None, {"ids": ids})[0], 1e-4)
    text = tokenizer.decode(greedy(open_session(path, "provider"), ids))
    assert text == tokenizer.decode(greedy(stock, ids))
    assert "Paris" in text

    model = onnx.load(path, load_external_data=False)
    for node in model.graph.node:
        if node.op_type == "MatMulNBits":
            node.attribute.append(onnx.helper.make_attribute("accuracy_level", 4))
    onnx.save(model, path)
    assert "Paris" in tokenizer.decode(greedy(open_session(path, "provider"), ids))
