"""The layers of one module that engines join into one weight, and what the result is called."""

GATE_AND_UP = {
    ("gate_proj", "up_proj"): "gate_up_proj",
    ("w1", "w3"): "w13",
    ("w1", "v1"): "w1v1",
    ("wi_0", "wi_1"): "wi",
}
JOINS = GATE_AND_UP | {
    ("q_proj", "k_proj", "v_proj"): "qkv_proj",
    ("wq", "wk", "wv"): "wqkv",
    ("query", "key", "value"): "qkv",
    ("q_a_proj", "kv_a_proj_with_mqa"): "qkv_a_proj",
    ("q_a_proj", "kv_proj"): "qkv_a_proj",
    ("wq_a", "wkv_a_with_mqa"): "wqkv_a",
    ("wq_a", "wkv_a"): "wqkv_a",
    ("wq_a", "wkv"): "wqkv_a",
    ("in_proj_qkv", "in_proj_z"): "in_proj_qkvz",
    ("in_proj_b", "in_proj_a"): "in_proj_ba",
}
