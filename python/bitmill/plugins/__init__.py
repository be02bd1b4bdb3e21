"""Runs an engine's linear layers and experts. docs/serving.md is the operator's manual.

The modules here know no engine. Each subpackage adapts them to one, and is imported only by its entry point below.
"""

from bitmill.plugins.switches import is_wanted


def register_vllm() -> None:
    if is_wanted("vllm", tested=("0.36.0",)):
        from bitmill.plugins.vllm import register

        register()
