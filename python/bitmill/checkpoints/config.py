"""Finds how a checkpoint says that it is quantized, and reads those settings with their types checked."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.folder import Folder, named, read_json

_SIDE_FILES = {"quantize_config.json": "gptq", "quant_config.json": "awq", "hf_quant_config.json": "modelopt"}
# For old files, which name no method.
_TELLING_KEYS = {
    "modelopt": ("quant_algo", "quantization"),
    "compressed-tensors": ("config_groups", "sparsity_config"),
    "awq": ("w_bit", "q_group_size", "zero_point"),
    "gptq": ("desc_act", "damp_percent"),
}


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

    def entries(self) -> dict[str, "Setting"]:
        """In the file's order."""
        if self and not isinstance(self.value, dict):
            raise self.fault("; it must be an object")
        return {key: self._child(key, value) for key, value in (self.value or {}).items()}

    def pattern(self, text: str) -> re.Pattern[str]:
        """One that this setting holds."""
        try:
            return re.compile(text)
        except (re.error, OverflowError, RecursionError) as error:
            message = f"{self.file}: {self.path} has {text!r}, which is not a regular expression ({error}); mend it"
            raise CheckpointError(message) from error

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


def read_config(folder: Folder) -> Setting:
    name = named(folder, "config.json")
    if name is None:
        return Setting(f"{folder.label}/config.json", "", {})
    file = folder.open(name)
    return Setting(file.label, "", read_json(file))


def _method_of(section: Setting, default: str | None) -> Setting:
    if given := section["quant_method"] or section["method"]:
        return given
    told = (method for method, keys in _TELLING_KEYS.items() if any(section[key] for key in keys))
    return Setting(section.file, section["quant_method"].path, next(told, default))


def method_name(method: Setting) -> str:
    name = method.word("").replace("_", "-")
    return "modelopt" if name.startswith("modelopt") else name


def find_quantization(folder: Folder, config: Setting) -> tuple[Setting, Settings] | None:
    """The method and its settings: those of config.json, then those of the method's side file."""
    homes = [config, *([config["text_config"]] if isinstance(config["text_config"].value, Mapping) else [])]
    candidates = (home[key] for home in homes for key in ("quantization_config", "compression_config"))
    sections = [section for section in candidates if section.entries()][:1]
    method = _method_of(sections[0], "gptq" if sections[0]["bits"] else None) if sections else None
    for side_file, usual in _SIDE_FILES.items():
        if (name := named(folder, side_file)) is None:
            continue
        file = folder.open(name)
        try:
            side = Setting(file.label, "", read_json(file))
        except CheckpointError:
            if method and method_name(method) != usual:  # another tool's leftover
                continue
            raise
        own = _method_of(side, usual)
        if side.value and (not method or method_name(method) == method_name(own)):
            method = method or own
            sections.append(side)
    return None if method is None else (method, Settings(*sections))
