"""Python's slices as the C ABI's pieces."""


def _span(index: object, size: int, what: str) -> range:
    if not isinstance(index, slice):
        raise TypeError(f"the index of the {what} is {index!r}; pass a slice, as in w[0:128] or w[:, 0:128]")
    span = range(size)[index]
    if span.step < 0 or not span:
        raise ValueError(
            f"the slice of the {what} is {index!r}; pass one that takes some of the {size}, in rising order"
        )
    return span if len(span) > 1 else range(span.start, span.start + 1)


def read_index(index: object, shape: tuple[int, int]) -> tuple[int, int, int, int, int]:
    """The first row, the rows and their step, and the first column and the columns."""
    parts = index if isinstance(index, tuple) else (index,)
    if len(parts) not in (1, 2):
        raise IndexError(f"the index has {len(parts)} parts; pass rows, or rows and columns")
    rows = _span(parts[0], shape[0], "rows")
    cols = _span(parts[1] if len(parts) == 2 else slice(None), shape[1], "columns")
    if cols.step != 1:
        raise ValueError(f"the columns have a step of {cols.step}; only rows may have one")
    return rows.start, len(rows), rows.step, cols.start, len(cols)
