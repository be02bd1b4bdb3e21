"""The shapes that one rank of a tensor-parallel model multiplies by."""

from dataclasses import dataclass

from bitmill.bench.layers import BenchError, Heads, Model, Storage

# By module name. Column-parallel layers split N, and row-parallel ones K.
_QUERY = {"q_proj", "wq", "query"}
_KEY_OR_VALUE = {"k_proj", "v_proj", "wk", "wv", "key", "value"}
_JOINED_QKV = {"qkv", "qkv_proj", "c_attn", "query_key_value", "wqkv", "Wqkv", "W_pack"}
_JOINED_GATE_UP = {"gate_up", "gate_up_proj", "mlp1"}
_OTHER_COLUMNS = {"gate_proj", "up_proj", "w1", "w3", "fc1", "c_fc", "dense_h_to_4h", "lm_head", "embed_out"}
_COLUMNS = _QUERY | _KEY_OR_VALUE | _JOINED_QKV | _JOINED_GATE_UP | _OTHER_COLUMNS
_ROWS = {"o", "o_proj", "out_proj", "wo", "down", "down_proj", "w2", "fc2", "c_proj", "dense", "dense_4h_to_h", "mlp2"}


@dataclass(frozen=True)
class Shard:
    """One rank's part of all the layers that have this shape and stored format there."""

    name: str
    n: int
    k: int
    storage: Storage | None


def _share(size: int, ranks: int, what: str) -> int:
    if size % ranks:
        raise BenchError(f"--tp {ranks} does not divide {what}; pass another --tp, or each rank's shapes with --shape")
    return size // ranks


def _heads_of_a_rank(heads: Heads, ranks: int) -> Heads:
    """With more ranks than key/value heads, each rank holds a copy of one."""
    query = _share(heads.query, ranks, f"the model's {heads.query} attention heads")
    if ranks % heads.key_value == 0:
        return Heads(query, 1)
    return Heads(query, _share(heads.key_value, ranks, f"the model's {heads.key_value} key/value heads"))


def _split_n(name: str, n: int, heads: Heads | None, ranks: int) -> int:
    if name in _JOINED_GATE_UP and n % 2 == 0:
        return 2 * _share(n // 2, ranks, f"the {n // 2} rows of each half of {name}")
    if name not in _QUERY | _KEY_OR_VALUE | _JOINED_QKV:
        return _share(n, ranks, f"N={n} of {name}")
    if heads is None:
        raise BenchError(
            f"--tp needs the number of heads to split {name}; put the model's config.json beside its weights, or pass "
            "each rank's shapes with --shape"
        )

    def count(of: Heads) -> int:
        return of.query if name in _QUERY else of.key_value if name in _KEY_OR_VALUE else of.query + 2 * of.key_value

    own = count(_heads_of_a_rank(heads, ranks))
    if n % count(heads):  # a vision tower's, say, whose heads are not the language model's
        return _share(n, ranks, f"N={n} of {name}")
    return n // count(heads) * own


def shards(model: Model, ranks: int) -> tuple[list[Shard], list[str]]:
    """The distinct shapes on one rank, and the names of layers that stay whole because their split is not known."""
    names_by_kind: dict[tuple[int, int, Storage | None], dict[str, None]] = {}
    whole = {}
    for layer in model.layers:
        for name in layer.name.split(","):
            n, k = layer.n, layer.k
            if ranks > 1 and name in _COLUMNS:
                n = _split_n(name, n, model.heads, ranks)
            elif name in _ROWS:
                k = _share(k, ranks, f"K={k} of {name}")
            elif ranks > 1:
                whole[name] = True
            names_by_kind.setdefault((n, k, layer.storage), {})[name] = None
    return [Shard(",".join(names), *kind) for kind, names in names_by_kind.items()], list(whole)
