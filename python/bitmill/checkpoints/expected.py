"""What a checkpoint's settings alone say about a layer, for those who have its config.json and no tensors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Expected:
    """The layer as `LayerInfo` would describe it."""

    format: str
    activations: str | None = None
    scale_dtype: str | None = None  # None where producers write the model's own type
    shuffled: bool = False  # act-order, so that the weight is gathered
