"""What the integer layouts share."""

from bitmill.checkpoints.config import Setting

LEAST_GROUP = 16


def packed_bits(bits: Setting, default: int | None = None) -> int:
    if (count := bits.integer(default)) not in (2, 4, 8):
        raise bits.unsupported("2, 4 or 8 bits")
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
