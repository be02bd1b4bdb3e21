"""A checkpoint's settings, read with their types checked."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from bitmill.checkpoints.checkpoint import CheckpointError

# Keys that are written under any method's label, and that cannot change what a layer's tensors mean.
_HARMLESS = {
    *("quant_method", "method"),
    # Which layers are quantized, which the tensors tell.
    *("modules_to_not_convert", "modules_to_convert", "ignored_layers", "ignore", "exclude_modules"),
    *("lm_head", "lm_head_quantized"),
    # Attention and its cache.
    *("kv_cache_scheme", "kv_cache_quant_algo", "kv_cache_dtype", "attention_quant_algo", "index_k_quant_type"),
    # Records, and options of other loaders.
    *("producer", "provider", "quant_library", "version", "transformers_version", "_name_or_path"),
    *("quantization_status", "dequantize", "packed_modules_mapping"),
}
_WORK_AT_RUN_TIME = re.compile(r"adapter|lora|rotat|hadamard|transform(?!ers)|smooth|pre_?quant|prescale")


@dataclass(frozen=True)
class Setting:
    """One JSON value, or None where it is missing or null."""

    file: str
    path: str  # of keys
    value: Any

    def __bool__(self) -> bool:
        return self.value is not None

    def __str__(self) -> str:
        shown = json.dumps(self.value, ensure_ascii=False) if self else "missing"
        return f"{self.path} is {shown if len(shown) <= 80 else shown[:79] + '…'}"

    def fault(self, problem: str) -> CheckpointError:
        return CheckpointError(f"{self.file}: {self}{problem}")

    def unsupported(self, supported: str) -> CheckpointError:
        return self.fault(f"{', which is not supported' if self else ''}; use a checkpoint with {supported}")

    def integer(self, default: int | None = None) -> int:
        value = self.value if self else default
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        raise self.fault("; it must be a whole number")

    def positive(self, default: int | None = None) -> int:
        if (count := self.integer(default)) < 1:
            raise self.fault("; it must be 1 or more")
        return count

    def flag(self, default: bool) -> bool:
        if self and self.value not in (True, False):
            raise self.fault("; it must be true or false")
        return bool(self.value) if self else default

    def word(self, default: str | None = None) -> str:
        """In lower case."""
        value = self.value if self else default
        if not isinstance(value, str):
            raise self.fault("; it must be text")
        return value.strip().lower()

    def choice(self, choices: Collection[str], default: str | None = None) -> str:
        if (not self and default is None) or (word := self.word(default)) not in choices:
            *others, last = choices
            raise self.unsupported(f"{', '.join(others)} or {last}" if others else last)
        return word

    def texts(self) -> list[str]:
        values = [self.value] if isinstance(self.value, str) else self.value if self else []
        if not (isinstance(values, list) and all(isinstance(value, str) for value in values)):
            raise self.fault("; it must be a list of texts")
        return values

    def block(self) -> tuple[int, int]:
        """Rows, then columns. Old files write "128x128"."""
        sides = self.value
        if isinstance(sides, str) and (match := re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", sides)):
            sides = list(map(int, match.groups()))
        if not (isinstance(sides, list) and len(sides) == 2 and all(type(side) is int and side > 0 for side in sides)):
            raise self.fault("; it must be two positive whole numbers")
        return sides[0], sides[1]

    def release(self, prefix: str = "^") -> tuple[int, int] | None:
        """The major and minor numbers of the version that follows `prefix`. Producers have changed how they pack."""
        match = re.search(rf"{prefix}\s*v?(\d{{1,9}})\.(\d{{1,9}})", str(self.value), re.IGNORECASE)
        return match and (int(match[1]), int(match[2]))

    def entries(self) -> dict[str, "Setting"]:
        """In the file's order."""
        if self and not isinstance(self.value, dict):
            raise self.fault("; it must be an object")
        return {key: self._child(key, value) for key, value in (self.value or {}).items()}

    def items(self) -> list["Setting"]:
        if self and not isinstance(self.value, list):
            raise self.fault("; it must be a list")
        return [Setting(self.file, f"{self.path}[{index}]", value) for index, value in enumerate(self.value or [])]

    def pattern(self, text: str) -> re.Pattern[str]:
        """One that this setting holds."""
        try:
            return re.compile(text)
        except (re.error, OverflowError, RecursionError) as error:
            message = f"{self.file}: {self.path} has {text!r}, which is not a regular expression ({error}); mend it"
            raise CheckpointError(message) from error

    @property
    def is_off(self) -> bool:
        """Missing, null, false or empty, as producers write a feature that they did not use."""
        return self.value is None or self.value is False or self.value in ("", [], {})

    def _others(self, known: Collection[str]) -> dict[str, "Setting"]:
        return {key: each for key, each in self.entries().items() if key.lower() not in known and not each.is_off}

    def refuse_work_at_run_time(self, known: Collection[str]) -> None:
        """Goes by the names of keys, so it serves for an object that is free-form too."""
        for key, setting in self._others(known).items():
            if _WORK_AT_RUN_TIME.search(key.lower()):
                raise setting.unsupported("no adapter such as EoRA, and no rotations or scaling of inputs at run time")

    def refuse_unknown(self, known: Collection[str]) -> None:
        """`known` has, in lower case, the keys of this object that are applied or cannot change what a layer means."""
        self.refuse_work_at_run_time(known)  # to remove such a one would be no mend
        for setting in self._others(known).values():
            raise setting.fault(
                ", a setting that bitmill does not know and that may change what the weights mean; upgrade "
                "bitmill, or if it only records how they were made, remove it"
            )

    def __getitem__(self, key: str) -> "Setting":
        """The key may have any letter case."""
        found = (value for name, value in self.entries().items() if name.lower() == key)
        return next(found, self._child(key, None))

    def _child(self, key: str, value: Any) -> "Setting":
        return Setting(self.file, f"{self.path}.{key}" if self.path else key, value)


class Settings:
    """Several objects that are read as one: the first to have a key gives its value."""

    def __init__(self, *sections: Setting) -> None:
        self.sections = sections

    def all(self, *keys: str) -> list[Setting]:
        return [found for section in self.sections for key in keys if (found := section[key])]

    def get(self, key: str, *aliases: str) -> Setting:
        return next(iter(self.all(key, *aliases)), self.sections[-1][key])

    def agreed(self, key: str) -> Setting:
        """A setting on which all must agree, since the tensors could not show which is right."""
        first = self.get(key)
        for other in self.all(key):
            if str(other.value).lower() != str(first.value).lower():
                raise first.fault(f", but in {other.file} {other}; mend the one that is wrong")
        return first

    def refuse_unknown(self, known: Collection[str]) -> None:
        """`known` has a method's own keys. Those that are harmless under any are added."""
        for section in self.sections:
            section.refuse_unknown({*known, *_HARMLESS})
