"""What the integer layouts share."""

import re
from collections.abc import Callable, Sequence

from bitmill.checkpoints.checkpoint import CheckpointError, LayerReader
from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.module import Module

LEAST_GROUP = 16


def code_bits(bits: Setting, default: int | None = None) -> int:
    if not 2 <= (count := bits.integer(default)) <= 8:
        raise bits.unsupported("2 to 8 bits")
    return count


def group_size(size: Setting) -> int:
    """-1 for whole rows."""
    if (count := size.integer()) != -1 and count < LEAST_GROUP:
        raise size.unsupported(f"groups of {LEAST_GROUP} or more, or -1 for whole rows")
    return count


def integer_format(bits: int, group: int, symmetric: bool) -> str:
    """As `Weight.from_tensors` names it."""
    grouping = f"g{group}" if group > 0 else "channel"
    return f"int{4 if bits <= 4 else 8}-{grouping}{'' if symmetric else '-zeros'}"


def release(text: object, prefix: str = "^") -> tuple[int, int] | None:
    """The major and minor numbers of the version that follows `prefix`. Producers have changed how they pack."""
    match = re.search(rf"{prefix}\s*v?(\d{{1,9}})\.(\d{{1,9}})", str(text), re.IGNORECASE)
    return match and (int(match[1]), int(match[2]))


def first_that_fits(module: Module, readers: Sequence[Callable[[Module], LayerReader]]) -> LayerReader:
    """For settings that leave a choice of schemes, each of which checks the types and shapes of the tensors."""
    errors = []
    for read in readers:
        try:
            return read(Module(module.name, module.tensors, module.expert))
        except CheckpointError as error:
            errors.append(error)
    raise errors[0]
