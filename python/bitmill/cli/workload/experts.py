"""How a batch spreads over the experts of a block."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Experts:
    """Each token goes to `top_k` of `count` experts, chosen evenly. If `top_k` is not known, it goes to all."""

    count: int
    top_k: int | None

    @property
    def share(self) -> float:
        """Of the experts, that one token goes to."""
        return min((self.top_k or self.count) / self.count, 1)

    def active(self, m: int) -> int:
        """The expected number that at least one of `m` tokens goes to."""
        return round(self.count * (1 - (1 - self.share) ** m))

    def tokens(self, m: int) -> int:
        """The mean number that each of those gets."""
        return round(m * self.share * self.count / self.active(m))
