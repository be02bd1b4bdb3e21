"""GPTQModel's `dynamic`, which gives some modules settings of their own."""

import re

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.module import Module


class Dynamic:
    """Its keys are patterns for the start of a name. Those after "-:" leave modules out, and are tried first."""

    def __init__(self, setting: Setting) -> None:
        self.none = Setting(setting.file, setting.path, None)
        entries = sorted(setting.entries().items(), key=lambda entry: not entry[0].startswith("-:"))
        self._entries = [(key, setting.pattern(re.sub(r"^[-+]:", "", key)), value) for key, value in entries]

    def overrides(self, name: str) -> Setting | None:
        """None for a module that is left out, and `none` for one that has the usual settings."""
        key, overrides = self._entry(name)
        return None if key.startswith("-:") or overrides.value is False else overrides

    def left_out(self, module: Module) -> CheckpointError:
        key, _ = self._entry(module.name)
        return module.fault(f"is quantized, but dynamic in {self.none.file} leaves it out by {key!r}; mend that")

    def _entry(self, name: str) -> tuple[str, Setting]:
        return next(((key, value) for key, pattern, value in self._entries if pattern.match(name)), ("", self.none))
