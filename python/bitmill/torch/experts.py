"""A layer of experts, whose packed weights are two ordinary buffers."""

import copy
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from multiprocessing.reduction import ForkingPickler
from typing import Any, Self

import torch
from torch import Tensor
from torch._C import _is_any_autocast_enabled

import bitmill
from bitmill import _core
from bitmill._arguments import Activations, activations_code, boolean, nonzero, output_type, read_norm
from bitmill._kinds import kind_of
from bitmill._stacks import Stack
from bitmill.experts import Settings, experts_handle
from bitmill.mixtures import check_routing
from bitmill.torch.layout import layout_of, spec_of, weight_on
from bitmill.torch.mixtures import Stacks, attached, mixture
from bitmill.torch.packed import without_casts
from bitmill.torch.routers import Router
from bitmill.torch.saved import read_json, read_weight, tensor_at, write_json, write_weight
from bitmill.torch.snapshot import snapshot
from bitmill.torch.tensors import new_alias
from bitmill.weights import Weight

_HEADER = "experts_header"
_SIDES = ("up", "down")
_STACKS = ("up_bytes", "down_bytes")
_BIASES = ("up_bias", "down_bias")
_BUFFERS = (*_STACKS, "packed_layout")
_OPTIONS = {"routed_scale": float, "weights_on_input": bool, "invariant": bool}
_FIELDS = {"count": int, "activation": str, "shared": int, "float32_output": bool} | _OPTIONS


def _shared(array: Any) -> Tensor:
    """A new tensor on the memory of one of `bitmill.Experts`' arrays."""
    if not isinstance(array, Tensor):
        array = torch.from_dlpack(_core.exporter(kind_of(array, "").view(array, "the experts' bytes", 0)).__dlpack__())
    return new_alias(array)


class Experts(torch.nn.Module):  # type: ignore[misc]
    """`bitmill.moe` as a layer for inference. It lives on its experts' device.

    It shares their packed bytes and biases, and so sees their refills. The options are those of `bitmill.moe`.
    """

    up_bytes: Tensor
    down_bytes: Tensor

    def __init__(
        self,
        experts: bitmill.Experts,
        *,
        routed_scale: float = 1.0,
        weights_on_input: bool = False,
        invariant: bool = False,
        activations: Activations = None,
        out_dtype: Any = None,
    ) -> None:
        super().__init__()
        self.routed_scale = nonzero(routed_scale, "routed_scale")
        self.weights_on_input = boolean(weights_on_input, "weights_on_input")
        self.invariant = boolean(invariant, "invariant")
        self.out_dtype = None if out_dtype is None else getattr(torch, output_type(out_dtype, ["float32"]))
        self.activations = activations
        self._take(experts)

    def _take(self, experts: bitmill.Experts) -> None:
        experts_handle(experts)
        if activations_code(self.activations):
            bitmill.moe_workspace_bytes(experts, 0, 1, activations=self.activations)  # refuses unfit weights
        self.activation, self.shared = experts.activation, int(experts.shared)
        self.limit = None if experts.limit is None else float(experts.limit)
        self._layouts = tuple(map(layout_of, experts.weights(0)))
        for name in _STACKS:
            self.register_buffer(name, _shared(getattr(experts, name)))
        with torch.inference_mode(False):
            for name in _BIASES:
                bias = getattr(experts, name)
                self.register_parameter(name, None if bias is None else torch.nn.Parameter(_shared(bias), False))
            # An exported module loads a state by comparing shapes alone, so this empty tensor's stands for the layouts.
            self.register_buffer("packed_layout", self.up_bytes.new_empty((0, zlib.crc32(str(self._layouts).encode()))))
        self._settle()

    @classmethod
    def from_state_dict(cls, state_dict: Mapping[str, Tensor], prefix: str = "", *, device: object = "cpu") -> Self:
        """The layer that was saved under `prefix`, such as "mlp.experts."."""
        experts, header, _ = _read(state_dict, prefix, device)
        dtype = "float32" if header["float32_output"] else None
        return cls(
            experts, **{name: header[name] for name in _OPTIONS}, activations=header.get("activations"), out_dtype=dtype
        )

    @property
    def experts(self) -> bitmill.Experts:
        """It shares the layer's tensors as they are now."""
        sides = zip(_SIDES, self._layouts, (self.up_bytes, self.down_bytes), strict=True)
        up, down = (Stack(name, spec_of(layout), memory.detach()) for name, layout, memory in sides)
        biases = (None if each is None else each.detach() for each in (self.up_bias, self.down_bias))
        settings = Settings(len(self.up_bytes), self.activation, self.limit, self.shared)
        return bitmill.Experts._over(up, down, settings, *biases)

    def _stacks(self) -> Stacks:
        # Module's own lookup of parameters and buffers costs about a microsecond each.
        buffers, (up, down) = self._buffers, self._layouts
        return buffers["up_bytes"], buffers["down_bytes"], up, down, self.activation, self.limit, self.shared

    def forward(
        self,
        x: Tensor,
        ids: Tensor | None = None,
        weights: Tensor | None = None,
        *,
        router: Router | None = None,
        norm: tuple[Tensor, float] | None = None,
        residual: Tensor | None = None,
        expert_map: Tensor | None = None,
    ) -> Tensor:
        """Inputs may require a gradient; the error then comes from the backward pass."""
        check_routing(ids, weights, router, self.routed_scale != 1)
        options: dict[str, Any] = {"up_bias": self._parameters["up_bias"], "down_bias": self._parameters["down_bias"]}
        # Each option that is there costs an eager call some time.
        if norm is not None:
            options["norm_gamma"], options["norm_epsilon"] = read_norm(norm)
        dtype = None
        if _is_any_autocast_enabled() and torch.is_autocast_enabled(x.device.type):
            dtype = torch.get_autocast_dtype(x.device.type)
            options = {key: each.to(dtype) if isinstance(each, Tensor) else each for key, each in options.items()}
            x, weights, residual = x.to(dtype), _beside(weights, dtype), _beside(residual, dtype)
        if residual is not None or expert_map is not None:
            options["residual"], options["expert_map"] = residual, expert_map
        if self.weights_on_input or self.invariant or self.out_dtype is not None or self.routed_scale != 1:
            options["weights_on_input"], options["invariant"] = self.weights_on_input, self.invariant
            options["out_dtype"], options["routed_scale"] = self.out_dtype, self.routed_scale
        if self.activations is not None:
            options["activations"] = self.activations
        if router is None:
            return mixture(x, ids, weights, self._stacks(), options, None)
        if not isinstance(router, Router):
            raise TypeError(
                f"router is of type {type(router).__name__}; pass bitmill.torch.Router(router), made once outside "
                "compiled code"
            )
        options["routed_scale"] = router._rule["routed_scale"]
        return mixture(x, None, None, self._stacks(), options, router._chooser(dtype))

    def extra_repr(self) -> str:
        text = f"count={len(self.up_bytes)}, up={self._layouts[0]!r}, down={self._layouts[1]!r}"
        text += f", activation={self.activation!r}" + ("" if self.limit is None else f", limit={self.limit}")
        return f"{text}, shared={self.shared}" if self.shared else text

    def __setattr__(self, name: str, value: Any) -> None:
        # A Parameter would leave the buffers.
        is_parameter = name in _STACKS and isinstance(value, torch.nn.Parameter)
        super().__setattr__(name, value.detach() if is_parameter else value)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Behind to(), half(), share_memory() and the like. A cast leaves the buffers as they are."""
        super()._apply(without_casts(fn, list(self._buffers.values())), recurse)
        self._settle()
        return self

    def _settle(self) -> None:
        self.up_bytes.bitmill_layout, self.down_bytes.bitmill_layout = self._layouts
        if self.up_bytes.is_cuda:
            attached(self._stacks())  # loads the kernels, which must not wait for a first call

    def __getstate__(self) -> dict[str, Any]:
        stacks = {name: _Carried(self._buffers[name], each) for name, each in zip(_STACKS, self._layouts, strict=True)}
        state = {key: value for key, value in super().__getstate__().items() if key != "_layouts"}
        return state | {"_buffers": self._buffers | stacks}

    def __setstate__(self, state: dict[str, Any]) -> None:
        up, down = (state["_buffers"][name] for name in _STACKS)
        buffers = state["_buffers"] | {"up_bytes": up.memory, "down_bytes": down.memory}
        super().__setstate__(state | {"_buffers": buffers, "_layouts": (up.layout, down.layout)})
        self._settle()

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        """The buffers are persistent only for torch.export, whose older releases look for them with `keep_vars`."""
        experts = self.experts
        header = {name: getattr(self, name) for name in ("activation", "limit", "shared", "activations", *_OPTIONS)}
        stored = {_HEADER: write_json(header | {"count": len(experts), "float32_output": self.out_dtype is not None})}
        for index in range(len(experts)):
            for side, weight in zip(_SIDES, experts.weights(index), strict=True):
                stored |= {f"{index}.{side}.{key}": each for key, each in write_weight(weight).items()}
        destination.update({prefix + key: snapshot(each) for key, each in stored.items()})
        super()._save_to_state_dict(destination, prefix, keep_vars)
        for name in () if keep_vars else _BUFFERS:
            del destination[prefix + name]

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        """The experts come with all of the layer's state or none, so that bad input never leaves it half loaded."""
        missing, _unexpected, errors = lists
        if not any(key.startswith(prefix) and key.removeprefix(prefix) not in _BIASES for key in state):
            super()._load_from_state_dict(state, prefix, metadata, strict, *lists)
            missing[:] = [*(key for key in missing if key.removeprefix(prefix) not in _BUFFERS), prefix + _HEADER]
            return
        for hook in self._load_state_dict_pre_hooks.values():
            hook(state, prefix, metadata, strict, *lists)
        try:
            self._load(state, prefix, assign=metadata.get("assign_to_params_buffers", False))
        except (TypeError, ValueError) as error:
            errors.append(str(error))

    def _load(self, state: Mapping[str, Any], prefix: str, assign: bool) -> None:
        saved, _, keys = _read(state, prefix, "cpu")
        known = {prefix + key for key in (*keys, *_BUFFERS)}
        if extra := sorted(key for key in state if key.startswith(prefix) and key not in known):
            raise ValueError(f"the experts have no place for {', '.join(extra)}; pass the tensors as they were saved")
        if assign:
            self._take(saved.to((state[prefix + _HEADER] if self.up_bytes.is_meta else self.up_bytes).device))
            return
        other = Experts(saved)
        found, held = (f"{each.extra_repr()}, biases={list(dict(each.named_parameters()))}" for each in (other, self))
        if found != held:
            raise ValueError(
                f"{prefix}{_HEADER} is of experts with {found}, and the layer has {held}; pass assign=True to replace "
                "them, and capture any CUDA graph again"
            )
        with torch.no_grad():
            for name in (*_STACKS, *dict(self.named_parameters())):
                getattr(self, name).copy_(getattr(other, name))


def _beside(operand: Any, dtype: torch.dtype) -> Any:
    """An operand that may have x's type or float32, in one of those."""
    return operand.float() if isinstance(operand, Tensor) and operand.dtype != dtype else operand


def _read(state: Mapping[str, Any], prefix: str, device: object) -> tuple[bitmill.Experts, dict[str, Any], set[str]]:
    """The experts, their header, and the keys that they were read from, less the prefix."""
    header, keys = read_json(state, prefix + _HEADER, _FIELDS), {_HEADER, *_BIASES}

    def read(name: str) -> Weight:
        saved = read_weight(state, prefix + name)
        keys.update(name + key for key in saved.keys)
        return saved.weight

    pairs = ((read(f"{index}.up."), read(f"{index}.down.")) for index in range(header["count"]))
    settings = Settings(header["count"], header["activation"], header.get("limit"), header["shared"])
    biases = [tensor_at(state, prefix + name) if prefix + name in state else None for name in _BIASES]
    with torch.inference_mode(False):
        return bitmill.Experts._of_pairs(pairs, settings, biases, device), header, keys


@dataclass(eq=False)
class _Carried:
    """Stands for a buffer in a layer's state. A file gets the weights' stored form, which later releases can open."""

    memory: Tensor
    layout: str

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Carried":
        with torch.inference_mode(False):
            return _Carried(copy.deepcopy(self.memory, memo), self.layout)

    def __getstate__(self) -> dict[str, Any]:
        # The device goes as a tensor, so that torch.load's map_location moves the weights too.
        saved = [write_weight(weight_on(row, self.layout)) for row in self.memory]
        return {"saved": saved, "place": torch.zeros(1, device=self.memory.device)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for index, saved in enumerate(state["saved"]):
            weight = read_weight(saved, "").weight
            if index == 0:
                self.layout = layout_of(weight)
                self.memory = new_alias(state["place"].new_empty(len(state["saved"]), weight.nbytes, dtype=torch.uint8))
            weight_on(self.memory[index], self.layout).refill(weight)


# Between processes the bytes go as any tensor does, in shared memory.
ForkingPickler.register(_Carried, lambda sent: (_Carried, (sent.memory, sent.layout)))
