"""The shapes that one rank of a tensor-parallel model multiplies by, as vLLM and SGLang cut them."""

from bitmill.cli.workload.model import HEAD, ROUTER, TOWER, Heads, Matrix

# By module name. Column-parallel layers split N, and row-parallel ones K.
_QUERY = {"q_proj", "wq", "query", "q"}
_KEY_OR_VALUE = {"k_proj", "v_proj", "wk", "wv", "key", "value", "k", "v"}
_JOINED_QKV = {"qkv", "qkv_proj", "c_attn", "query_key_value", "wqkv", "Wqkv", "W_pack"}
JOINED_HALVES = {"gate_up", "gate_up_proj", "mlp1", "input_linear", "w13", "in_proj_ba"}
_UP = {"gate_proj", "up_proj", "w1", "w3", "v1", "fc1", "fc_in", "c_fc", "dense_h_to_4h", "wi", "wi_0", "wi_1"}
_BY_HEADS = {"q_b_proj", "kv_b_proj", "wq_b", "wkv_b", *(f"in_proj_{part}" for part in ("qkvz", "qkv", "z", "b", "a"))}
_COLUMNS = _QUERY | _KEY_OR_VALUE | _JOINED_QKV | JOINED_HALVES | _UP | _BY_HEADS
_OUTPUT = {"o", "o_proj", "out_proj", "wo", "dense"}
_ROWS = _OUTPUT | {"down", "down_proj", "w2", "fc2", "fc_out", "c_proj", "dense_4h_to_h", "mlp2", "output_linear"}
_REPLICATED = {"q_a_proj", "kv_a_proj_with_mqa", "wq_a", "wkv_a", "wkv_a_with_mqa"}
_VOCABULARY_STEP = 64  # the engines pad the output layer to a multiple of it


def _share(size: int, ranks: int, what: str) -> int:
    if size % ranks:
        raise ValueError(f"--tp {ranks} does not divide {what}; pass another, or each rank's shapes with --shape")
    return size // ranks


def _heads_of_a_rank(heads: Heads, ranks: int) -> Heads:
    """With more ranks than key/value heads, each rank holds a copy of one."""
    query = _share(heads.query, ranks, f"the model's {heads.query} attention heads")
    if ranks % heads.key_value == 0:
        return Heads(query, 1)
    return Heads(query, _share(heads.key_value, ranks, f"the model's {heads.key_value} key/value heads"))


def _split_n(matrix: Matrix, heads: Heads | None, ranks: int) -> int:
    name, n = matrix.module, matrix.n
    if name in JOINED_HALVES and n % 2 == 0:
        return 2 * _share(n // 2, ranks, f"the {n // 2} rows of each half of {name}")
    if name not in _QUERY | _KEY_OR_VALUE | _JOINED_QKV or matrix.role == TOWER:
        return _share(n, ranks, f"N={n} of {name}")
    if heads is None:
        raise ValueError(
            f"--tp needs the number of heads to split {name}; put the model's config.json beside its weights, or pass "
            "each rank's shapes with --shape"
        )

    def count(of: Heads) -> int:
        return of.query if name in _QUERY else of.key_value if name in _KEY_OR_VALUE else of.query + 2 * of.key_value

    own = count(_heads_of_a_rank(heads, ranks))
    if n % count(heads):  # its heads are not those that the configuration counts
        return _share(n, ranks, f"N={n} of {name}")
    return n // count(heads) * own


def shape_on_a_rank(matrix: Matrix, heads: Heads | None, ranks: int) -> tuple[int, int] | None:
    """N and K, or None if the layer's split is not known."""
    name, n, k = matrix.module, matrix.n, matrix.k
    if ranks == 1 or matrix.role == ROUTER or name in _REPLICATED or ".indexer." in matrix.name:
        return n, k
    if matrix.role == HEAD:
        padded = n + -n % _VOCABULARY_STEP
        return min(n, _share(padded, ranks, f"the {padded} padded rows of {name}")), k
    if name in _COLUMNS or matrix.name.endswith("intermediate.dense"):  # BERT's layers are nearly all called that
        return _split_n(matrix, heads, ranks), k
    return (n, _share(k, ranks, f"K={k} of {name}")) if name in _ROWS else None
