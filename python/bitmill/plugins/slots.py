"""One weight, or one stack of them, among an engine's parameters: first as the checkpoint has it, and then packed.

Both forms share one allocation. An engine that reloads in place can therefore write a checkpoint there again, while
the packed bytes keep the address that its graphs have captured.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from types import MethodType
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module, Parameter

from bitmill._codes import cdiv
from bitmill.plugins.recipes import Recipe
from bitmill.plugins.tables import Shard

_ALIGNMENT = 256
# Takes the layer, the table's suffix, the parameter, the checkpoint's tensor and the rest of the engine's arguments.
Load = Callable[..., Any]


def _offsets(sizes: Iterable[int]) -> list[int]:
    """Of each table, and of their end."""
    return [0, *accumulate(cdiv(size, _ALIGNMENT) * _ALIGNMENT for size in sizes)]


def _view(storage: Any, offset: int, shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
    return torch.empty(0, dtype=dtype, device=storage.device).set_(storage, offset // dtype.itemsize, shape)


class Slot:
    """It holds no tensor, since engines replace a layer's parameters as they reload it."""

    def __init__(self, recipe: Recipe, shard: Shard, *, prefix: str = "", count: int | None = None) -> None:
        """`prefix` starts the names of the parameters. With a `count`, each is a stack of that many."""
        self.recipe, self.shard, self.prefix = recipe, shard, prefix
        self.packed_name = f"{prefix}packed"
        self.layout = ""  # of the packed bytes, once there are any
        stack = () if count is None else (count,)
        self._shapes = {name: (*stack, *table.shape(shard)) for name, table in recipe.tables.items()}
        if recipe.order:
            self._shapes[recipe.order] = (*stack, len(shard.parts), shard.k)
        self._float_type: torch.dtype | None = None

    def register(self, layer: Module, load: Load, packed_bytes: int, attributes: Callable[[str], Any]) -> None:
        """Makes the parameters that the engine loads. `attributes` gives those that its loader reads, by suffix."""
        tables = self.recipe.tables
        dtypes = {name: tables[name].dtype if name in tables else torch.int32 for name in self._shapes}
        *offsets, end = _offsets(torch.Size(self._shapes[name]).numel() * dtypes[name].itemsize for name in dtypes)
        storage = torch.zeros(max(end, packed_bytes), dtype=torch.uint8).untyped_storage()
        for (name, shape), offset in zip(self._shapes.items(), offsets, strict=True):
            parameter = self._add(layer, name, _view(storage, offset, shape, dtypes[name]), load)
            vars(parameter).update(attributes(name))
        if self.recipe.order:  # for a model that starts with dummy weights
            group = max(table.cols for table in tables.values())
            getattr(layer, self.prefix + self.recipe.order).copy_(torch.arange(self.shard.k) // group)
        for name in self.recipe.unused:
            self._add(layer, name, torch.empty(0), self._check_unused)

    def _add(self, layer: Module, name: str, memory: Tensor, load: Load) -> Parameter:
        def weight_loader(layer: Module, param: Parameter, loaded_weight: Tensor, *args: Any, **kwargs: Any) -> Any:
            return load(layer, name, param, loaded_weight, *args, **kwargs)

        weight_loader.supports_moe_loading = True  # type: ignore[attr-defined]
        parameter = Parameter(memory, requires_grad=False)
        # Engines know a method of the layer, and keep it from holding on to a model that they have dropped.
        parameter.weight_loader = MethodType(weight_loader, layer)
        layer.register_parameter(self.prefix + name, parameter)
        return parameter

    def _check_unused(self, layer: Module, name: str, param: Parameter, loaded: Tensor, *_: Any, **__: Any) -> bool:
        if (words := self.recipe.unused[name]) and not any(bool((loaded == word).all()) for word in words):
            raise ValueError(
                f"{name_of(layer)}.{name} holds zero points, and the checkpoint's settings say that it is symmetric; "
                "mend those"
            )
        return True

    def convert(self, layer: Module, name: str, param: Parameter, loaded: Tensor, *, has_all_rows: bool) -> Tensor:
        """What the engine's loader is to cut and copy. See `Table.convert`."""
        table, label = self.recipe.tables[name], f"{name_of(layer)}.{name}"
        loaded = table.convert(loaded, self.shard, label, has_all_rows=has_all_rows)
        if table.keeps_float_type:
            self._float_type = self._float_type or loaded.dtype
            if loaded.dtype != self._float_type:
                raise ValueError(
                    f"{label} has type {loaded.dtype}, and the layer's other scales have {self._float_type}; store "
                    "all of them in one type"
                )
            if param.dtype != loaded.dtype:
                is_as_wide = param.dtype.itemsize == loaded.dtype.itemsize
                param.data = param.data.view(loaded.dtype) if is_as_wide else param.data.to(loaded.dtype)
        return loaded

    def loaded(self, layer: Module) -> dict[str, Tensor]:
        """The checkpoint's tensors by suffix, or nothing while the weight is packed."""
        tensors = {name: getattr(layer, self.prefix + name).data for name in self._shapes}
        if not all(each.numel() for each in tensors.values()):
            return {}
        if order := self.recipe.order:
            orders = tensors[order]
            if not (orders == orders[..., :1, :]).all():
                raise ValueError(
                    f"the parts of {name_of(layer)} have different {order}, and the engine joins them; use a "
                    "checkpoint whose q, k and v share their order, and so its gate and up"
                )
            tensors[order] = orders[..., 0, :]
        return tensors

    @contextmanager
    def blaming(self, layer: Module) -> Iterator[None]:
        """The library's errors name an argument, and an operator needs the layer."""
        try:
            yield
        except ValueError as error:
            cause = str(error).partition("; ")[0]
            raise ValueError(
                f"{name_of(layer)} cannot be packed as {self.recipe.format}: {cause}; check the checkpoint with "
                "bitmill.load, or leave the layer to the engine with BITMILL_SKIP"
            ) from error

    def settle(self, layer: Module, packed: Tensor, layout: str) -> None:
        """Puts a copy of the packed bytes in the place of the checkpoint's tensors, which become empty."""
        if self.layout not in ("", layout):
            raise ValueError(
                f"{name_of(layer)} now has {layout}, and it started with {self.layout}; restart the engine on the new "
                "checkpoint"
            )
        self.layout = layout
        tables = [getattr(layer, self.prefix + name) for name in self._shapes]
        # Rounding is for saving memory, so it keeps no room for the dense weight.
        *offsets, end = _offsets(0 if self.recipe.rounds else table.nbytes for table in tables)
        if (held := getattr(layer, self.packed_name, None)) is None:
            storage, size = tables[0].untyped_storage(), max(end, packed.nbytes)
            is_whole = all(table.untyped_storage().data_ptr() == storage.data_ptr() for table in tables)
            if self.recipe.rounds or not is_whole or storage.nbytes() < size:
                storage = packed.new_empty(size).untyped_storage()
            held = Parameter(_view(storage, 0, packed.shape, torch.uint8), requires_grad=False)
            layer.register_parameter(self.packed_name, held)
        held.data.copy_(packed)
        for table, offset in zip(tables, offsets, strict=True):
            table.data = _view(held.untyped_storage(), offset, (0,), table.dtype)

    def reopen(self, layer: Module) -> None:
        """Gives the checkpoint's tensors their shapes back, in new memory, so that the packed bytes stay in use."""
        for name, shape in self._shapes.items():
            table = getattr(layer, self.prefix + name)
            table.data = table.new_zeros(shape)

    def close(self, layer: Module) -> None:
        """Empties the checkpoint's tensors without packing them."""
        for name in self._shapes:
            table = getattr(layer, self.prefix + name)
            table.data = table.new_empty(0)


def name_of(layer: Module) -> str:
    return str(getattr(layer, "layer_name", None) or getattr(layer, "prefix", None) or type(layer).__name__)
