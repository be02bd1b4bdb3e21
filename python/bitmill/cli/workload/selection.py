"""Chooses the products of a model that a command takes, and accounts for the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import Experts, Layer, LeftOut, Place, Workload, name_of
from bitmill.cli.workload.model import DRAFT, TOWER, Matrix, Model, Storage
from bitmill.cli.workload.names import label_of, listed, parent_of, turn_of
from bitmill.cli.workload.parallel import JOINED_HALVES, shape_on_a_rank
from bitmill.cli.workload.products import Part, Product, alone, in_turns, joinable, joined

_FUSED_BY_HF = (
    "llama",
    "mistral",
    "qwen2",
    "qwen3",
    "mixtral",
    "qwen2_moe",
    "qwen3_moe",
    "glm4_moe",
    "gpt_oss",
    "granitemoe",
)
_CLOSING = {"qkv_proj": "o_proj", "gate_up_proj": "down_proj"}  # a fused half of a block ends in these
_FUSIONS = {"qkv_proj": ("norm",), "gate_up_proj": ("norm", "gate")}


@dataclass(frozen=True)
class Selection:
    formats: tuple[str, ...] = ()  # none for a quantized model's own, or else the call's default
    call: Call = field(default_factory=Call)
    ranks: int = 1
    fuse: bool = True
    all_layers: bool = False
    as_hf: bool = False  # joins only what `bitmill.hf` joins, and takes the towers as it does


def _why_left_out(matrix: Matrix, is_quantized: bool, selection: Selection) -> tuple[str, bool] | None:
    """The reason, and whether --all-layers overrules it."""
    call = selection.call
    if matrix.storage and not selection.formats and not call.takes(matrix.storage.format):
        return f"{call.option} cannot take {matrix.storage.format}", False
    if selection.all_layers:
        return None
    role = None if matrix.role == TOWER and selection.as_hf else matrix.role
    if role in (TOWER, DRAFT) or (matrix.storage is None and (role or is_quantized)):
        return role or "not quantized", True
    return None


def _hf_joins(model: Model, name: str, group: Sequence[Part], siblings: Sequence[Part], call: Call) -> bool:
    first = group[0].matrix
    has_static_scales = call.activations == "fp8" == first.activations and group[0].is_stored
    is_closed = any(part.matrix.module == _CLOSING.get(name) for part in siblings)
    is_half = parent_of(first.name).endswith(("self_attn", ".mlp"))  # and not a shared expert
    is_known = bool(first.experts) or (model.family in _FUSED_BY_HF and is_closed and is_half)
    return is_known and first.role is None and not has_static_scales


def _products(model: Model, parts: Sequence[Part], selection: Selection) -> Iterator[Product]:
    """Of the layers of one module, in their order, and with the fusions that `bitmill.hf` gives them."""
    products = {part.matrix: alone(part) for part in parts}
    if not selection.fuse or model.is_graph:
        yield from products.values()
        return
    keeps_format = model.keeps_formats or selection.call.is_scaled
    for part in parts:
        if part.matrix.experts and part.matrix.module in JOINED_HALVES and part.n % 2 == 0 and not keeps_format:
            products[part.matrix] = in_turns(part)
    for name, group in joinable(parts):
        hf_joins = _hf_joins(model, name, group, parts, selection.call)
        if selection.as_hf and not hf_joins:
            continue
        if product := joined(name, group, keeps_format=keeps_format):
            if hf_joins and not group[0].matrix.experts and selection.ranks == 1 and not selection.call.is_scaled:
                product = replace(product, fusions=_FUSIONS[name])
                last = next(matrix for matrix in products if matrix.module == _CLOSING[name])
                products[last] = replace(products[last], fusions=("residual",))
            products |= {part.matrix: product for part in group}
    yield from dict.fromkeys(products.values())


def _places(products: Sequence[Product], fuse: bool) -> dict[Product, list[Place]]:
    """Experts get other tokens than the layers around them, so each is a block of its own."""
    blocks = defaultdict(list)
    for product in sorted(products, key=lambda product: turn_of(product.parts[0].matrix.name)):
        matrix = product.parts[0].matrix
        for path, shares in Counter(matrix.blocks).items():
            blocks[path, matrix.experts, matrix.count * shares // len(matrix.blocks)].append(product)
    kinds: Counter[tuple[tuple[Product, ...], bool]] = Counter()
    for (_, experts, count), block in blocks.items():
        kinds[tuple(block), fuse and count == experts] += count
    places = defaultdict(list)
    for index, ((kind, is_stacked), count) in enumerate(kinds.items(), 1):
        for turn, product in enumerate(kind if len(kind) > 1 else (), 1):
            places[product].append(Place(index, turn, count, product.fusions, is_stacked))
    return places


def _layer(model: Model, product: Product, call: Call, places: Iterable[Place]) -> Layer:
    first = product.parts[0]
    module = product.module.removesuffix("_proj") if model.short_names else product.module
    return Layer(
        label_of(first.matrix.name, module, bool(first.matrix.experts)),
        *product.shape,
        first.matrix.count,
        first.storage.format,
        Storage(product.storage.format) if call.is_scaled else product.storage,  # scaled_mm takes float32 scales
        Experts(first.matrix.experts, model.top_k) if first.matrix.experts else None,
        product.read_values if product.has_values else None,
        product.read_weight if product.has_weight and not call.is_scaled else None,
        tuple(places),
    )


def merged(layers: Iterable[Layer]) -> list[Layer]:
    """One for each distinct product."""
    alike = defaultdict(list)
    for layer in layers:
        alike[layer.n, layer.k, layer.format, layer.storage, layer.experts].append(layer)
    return [
        replace(
            same[0],
            name=name_of(same),
            count=sum(layer.count for layer in same),
            places=tuple(place for layer in same for place in layer.places),
        )
        for same in alike.values()
    ]


def _account(model: Model, reasons: Mapping[Matrix, tuple[str, bool]]) -> list[LeftOut]:
    """One entry for each reason."""
    total = sum(matrix.weights for matrix in (*model.matrices, *model.unusable))
    of_a_token = {
        matrix: matrix.weights * (Experts(matrix.experts, model.top_k).share if matrix.experts else 1)
        for matrix in model.matrices
        if matrix.role not in (TOWER, DRAFT)
    }
    is_routed = model.top_k is not None and any(matrix.experts for matrix in model.matrices)
    groups = defaultdict(list)
    for matrix in (*reasons, *model.unusable):
        groups[reasons.get(matrix, (str(matrix.role), False))].append(matrix)
    left_out = []
    for (why, can_be_taken), matrices in groups.items():
        names = list(dict.fromkeys(label_of(each.name, each.module, bool(each.experts)) for each in matrices))
        used = sum(of_a_token.get(each, 0) for each in matrices)
        active = used / sum(of_a_token.values()) if is_routed and used else None
        share = sum(each.weights for each in matrices) / total
        left_out.append(LeftOut(names, why, share or None, active, can_be_taken))
    return left_out


def _warnings(model: Model, taken: Sequence[Matrix], whole: Sequence[Matrix], selection: Selection) -> Iterator[str]:
    # A static scale takes the routes of a scale per token.
    asked = dict.fromkeys(
        "fp8-token" if each.activations == "fp8" else each.activations for each in taken if each.activations
    )
    if asked and not (selection.call.has_8_bit_x or selection.formats):
        kinds = " or ".join(asked)
        yield f"{model.name} asks for 8-bit activations; this is for weight-only calls, without --activations {kinds}"
    if whole:
        yield f"--tp does not know how engines split {listed(each.module for each in whole)}, and takes them whole"
    if model.top_k is None and any(matrix.experts for matrix in taken):
        yield "no config.json says how many experts a token goes to, so every expert counts with every token"


def _refuse_empty(model: Model, left_out: Sequence[LeftOut], call: Call) -> ValueError:
    if any(not call.takes(matrix.storage.format) for matrix in model.matrices if matrix.storage):
        formats = listed(matrix.storage.format for matrix in model.matrices if matrix.storage)
        return ValueError(
            f"{call.option} cannot take {model.name}'s {formats}; leave it out, or pass --format {call.usual_format}"
        )
    return ValueError(f"{model.name} has only {'; '.join(map(str, left_out))}; pass --all-layers")


def select(model: Model, selection: Selection) -> Workload:
    """No weight is read."""
    call, is_quantized = selection.call, model.is_quantized
    call.check_formats(selection.formats)
    reasons = {each: why for each in model.matrices if (why := _why_left_out(each, is_quantized, selection))}
    left_out = _account(model, reasons)
    if not (taken := [matrix for matrix in model.matrices if matrix not in reasons]):
        raise _refuse_empty(model, left_out, call)
    shapes = {matrix: shape_on_a_rank(matrix, model.heads, selection.ranks) for matrix in taken}
    default_format = call.usual_format

    def part_of(matrix: Matrix, format: str | None) -> Part:
        own = matrix.storage
        storage = own if own and format in (None, own.format) else Storage(format or default_format)
        return Part(matrix, *(shapes[matrix] or (matrix.n, matrix.k)), storage)

    layers = []
    for format in selection.formats or (None,):
        modules = ([part_of(matrix, format) for matrix in module if matrix not in reasons] for module in model.modules)
        products = [product for parts in modules for product in _products(model, parts, selection)]
        places = _places(products, selection.fuse)
        layers += [_layer(model, product, call, places[product]) for product in products]
    warnings = list(_warnings(model, taken, [matrix for matrix in taken if shapes[matrix] is None], selection))
    own_formats = is_quantized and not selection.formats
    return Workload(model.name, model.weights, merged(layers), own_formats, left_out, warnings)
