"""AWQ checkpoints from AutoAWQ."""

from awq import AutoAWQForCausalLM
from awq.utils.packing_utils import dequantize_gemm
from source import calibration


def write(source, folder, **options):
    model, ids = AutoAWQForCausalLM.from_pretrained(str(source), device_map="cpu"), calibration(source)
    config = {"w_bit": 4, "zero_point": True, "version": "GEMM", **options}
    clips = model.config.hidden_size % 64 == 0  # its search for a clipping range takes 64 rows at a time
    model.quantize(quant_config=config, calib_data=ids.tolist(), max_calib_seq_len=ids.shape[1], apply_clip=clips)
    model.save_quantized(str(folder))
    return {
        name: dequantize_gemm(layer.qweight, layer.qzeros, layer.scales, layer.w_bit, layer.group_size).T
        for name, layer in model.model.named_modules()
        if hasattr(layer, "qweight")
    }
