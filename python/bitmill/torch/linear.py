"""A linear layer on a packed weight."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Self

import torch
from torch import Tensor
from torch._C import _is_any_autocast_enabled

from bitmill._arguments import (
    Activations,
    activations_code,
    boolean,
    output_type,
    static_scale,
    takes_activations,
    weights_for,
)
from bitmill.torch.layout import layout_of
from bitmill.torch.packed import BUFFERS, PackedModule, standalone
from bitmill.torch.products import product
from bitmill.torch.saved import HEADER, read_weight, tensor_at, write_weight
from bitmill.torch.snapshot import snapshot
from bitmill.torch.tensors import as_tensor
from bitmill.weights import Weight, quantize


def checked_bias(bias: Any, n: int, name: str = "bias") -> Tensor:
    if not hasattr(bias, "__dlpack__"):
        raise TypeError(f"{name} is {bias!r}; pass an array of {n} values, or None")
    bias = as_tensor(bias).detach()
    if bias.shape != (n,):
        raise ValueError(f"{name} has shape {tuple(bias.shape)}; pass shape {(n,)}")
    if not bias.is_floating_point():
        raise TypeError(f"{name} has type {bias.dtype}; convert it to the activations' type")
    return bias


def _checked_scale(scale: Any, name: str = "activation_scale") -> Tensor:
    if not isinstance(scale, Real) and hasattr(scale, "__dlpack__"):
        scale = as_tensor(scale)
        if scale.numel() != 1:
            raise ValueError(f"{name} has shape {tuple(scale.shape)}; pass one value for all of x")
        scale = scale.item()
    if isinstance(scale, bool) or not isinstance(scale, Real):
        raise TypeError(f"{name} is {scale!r}; pass a number, or an array of one value")
    return torch.tensor([static_scale(scale, name)], dtype=torch.float32, device="cpu")


def _check_activations(weight: Weight, activations: Activations, scaled: bool, fast_accumulation: bool) -> None:
    if activations_code(activations) and not takes_activations(weight.format, str(activations)):
        needed = f"an {weights_for(str(activations))}"
        raise ValueError(f"activations is {activations!r} and the weight is {weight.format}; it needs {needed} weight")
    if scaled and activations not in ("fp8", "int8"):
        raise ValueError(f"activation_scale is given and activations is {activations!r}; pass 'fp8' or 'int8'")
    if fast_accumulation and activations is None:
        raise ValueError("fast_accumulation is for FP8 activations; pass activations='fp8', or leave it out")


class Linear(PackedModule):
    """y = x @ W.T + bias for inference, in place of torch.nn.Linear. It lives on its weight's device.

    It shares the weight, and so sees its refills. It copies the bias and the scale, which may be any kind of array.
    The options are those of `bitmill.matmul`.
    """

    out_dtype: torch.dtype | None = None  # the first pickles have none

    def __init__(
        self,
        weight: Weight,
        bias: Any = None,
        *,
        activations: Activations = None,
        activation_scale: Any = None,
        fast_accumulation: bool = False,
        invariant: bool = False,
        out_dtype: Any = None,
    ) -> None:
        super().__init__()
        weight = standalone(weight)
        self.out_features, self.in_features = weight.shape
        self.activations = activations
        self.fast_accumulation = boolean(fast_accumulation, "fast_accumulation")
        self.invariant = boolean(invariant, "invariant")
        self.out_dtype = None if out_dtype is None else getattr(torch, output_type(out_dtype, ["float32"]))
        _check_activations(weight, activations, activation_scale is not None, fast_accumulation)
        self._take(weight, bias, activation_scale)

    def _take(self, weight: Weight, bias: Any = None, activation_scale: Any = None) -> None:
        """Replaces the layer's tensors, and leaves the old ones as they are."""
        # Tensors made in inference mode could not be loaded into outside it.
        with torch.inference_mode(False):
            if bias is not None:
                values = checked_bias(bias, self.out_features).to(weight.device, copy=True).contiguous()
                bias = torch.nn.Parameter(values, requires_grad=False)
            scale = None if activation_scale is None else _checked_scale(activation_scale).to(weight.device)
        self.register_parameter("bias", bias)
        self.register_buffer("activation_scale", scale)
        self._hold(weight)

    @classmethod
    def from_linear(cls, linear: torch.nn.Linear, format: str, **options: Any) -> Self:
        """A dense layer rounded to `format`, on the same device. The options are the constructor's."""
        if not isinstance(linear, torch.nn.Linear):
            raise TypeError(f"linear is of type {type(linear).__name__}; pass a torch.nn.Linear")
        return cls(quantize(linear.weight, format), linear.bias, **options)

    @classmethod
    def from_state_dict(cls, state_dict: Mapping[str, Tensor], prefix: str = "", *, device: object = "cpu") -> Self:
        """The layer that was saved under `prefix`, such as "mlp.down_proj."."""
        saved = read_weight(state_dict, prefix)
        bias, scale = state_dict.get(f"{prefix}bias"), state_dict.get(f"{prefix}activation_scale")
        return cls(saved.weight.to(device), bias, activation_scale=scale, **saved.options)

    @property
    def weight(self) -> Weight:
        """It shares `packed_bytes`."""
        return self._held()

    def forward(self, x: Tensor) -> Tensor:
        # Module's own lookup of parameters and buffers costs about a microsecond each.
        return self._outputs(x, {"bias": self._parameters["bias"]})

    def _options(self) -> tuple[Any, ...]:
        return self.activations, self.fast_accumulation, self.invariant, self.out_dtype

    def _multiply(self, x: Tensor, options: dict[str, Any]) -> Tensor:
        """By all of `packed_bytes`, with the layer's options added to these. Autocast covers only x and the bias."""
        if _is_any_autocast_enabled() and torch.is_autocast_enabled(x.device.type):
            dtype, bias = torch.get_autocast_dtype(x.device.type), options.get("bias")
            x, options["bias"] = x.to(dtype), None if bias is None else bias.to(dtype)
        scale = self._buffers["activation_scale"]
        # Each option that is there costs an eager call some time.
        if self.activations is not None or scale is not None or self.fast_accumulation:
            options["activations"], options["activation_scale"] = self.activations, scale
            options["fast_accumulation"] = self.fast_accumulation
        if self.invariant or self.out_dtype is not None:
            options["invariant"], options["out_dtype"] = self.invariant, self.out_dtype
        return product(x, self._buffers["packed_bytes"], self._layout, options)

    _outputs: Callable[..., Tensor] = _multiply  # a joined layer's are only some of those

    def extra_repr(self) -> str:
        text = f"in_features={self.in_features}, out_features={self.out_features}, bias={self.bias is not None}"
        text += f", format={self.weight.format!r}"
        text += "" if self.activations is None else f", activations={self.activations!r}"
        text += "" if self.out_dtype is None else f", out_dtype={self.out_dtype}"
        return f"{text}, invariant=True" if self.invariant else text

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        switches = {"fast_accumulation": self.fast_accumulation, "invariant": self.invariant}
        stored = write_weight(self.weight, self.activations, **switches, float32_output=self.out_dtype is not None)
        destination.update({prefix + key: snapshot(each) for key, each in stored.items()})
        super()._save_to_state_dict(destination, prefix, keep_vars)

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        """A weight comes with all of the layer's state or none, so that bad input never leaves it half loaded."""
        missing, _unexpected, errors = lists
        if not any(key.startswith((f"{prefix}weight", f"{prefix}packed_bytes")) for key in state):
            missing.append(prefix + HEADER)
            super()._load_from_state_dict(state, prefix, metadata, strict, *lists)
            return
        for hook in self._load_state_dict_pre_hooks.values():
            hook(state, prefix, metadata, strict, *lists)
        try:
            self._load(state, prefix, assign=metadata.get("assign_to_params_buffers", False))
        except (TypeError, ValueError) as error:
            errors.append(str(error))

    def _load(self, state: Mapping[str, Any], prefix: str, assign: bool) -> None:
        if f"{prefix}weight" in state:
            raise ValueError(f"{prefix}weight is a dense layer's; round it into this one with layer.weight.refill()")
        own = [name for name in ("bias", "activation_scale") if getattr(self, name) is not None]
        saved = read_weight(state, prefix)
        known = {prefix + key for key in (*saved.keys, *own, *BUFFERS)}
        if extra := sorted(key for key in state if key.startswith(prefix) and key not in known):
            raise ValueError(f"the layer has no place for {', '.join(extra)}; make it with Linear.from_state_dict()")
        rest = {name: tensor_at(state, prefix + name) for name in own}
        if "bias" in rest:
            rest["bias"] = checked_bias(rest["bias"], self.out_features, f"{prefix}bias")
        if "activation_scale" in rest:
            rest["activation_scale"] = _checked_scale(rest["activation_scale"], f"{prefix}activation_scale")

        found = f"{prefix}weight_codes are of {layout_of(saved.weight)}, and the layer holds {layout_of(self.weight)}"
        if saved.weight.shape != self.weight.shape:
            raise ValueError(f"{found}; load them into a layer of their shape")
        if assign:
            _check_activations(saved.weight, self.activations, "activation_scale" in rest, self.fast_accumulation)
            device = (state[f"{prefix}weight_codes"] if self.packed_bytes.is_meta else self.packed_bytes).device
            self._take(saved.weight.to(device), **rest)
        elif layout_of(saved.weight) == layout_of(self.weight):
            self.weight.refill(saved.weight)
            with torch.no_grad():
                for name, values in rest.items():
                    getattr(self, name).copy_(values)
        else:
            raise ValueError(f"{found}; pass assign=True to replace the weight, and capture any CUDA graph again")
