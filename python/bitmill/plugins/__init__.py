"""Runs an engine's linear layers and experts. docs/serving.md is the operator's manual.

The modules here know no engine. Each subpackage adapts them to one, and is imported only by its entry point below.
"""

from bitmill.plugins.switches import is_wanted


def register_vllm() -> None:
    if is_wanted("vllm", tested=("0.36.0",)):
        from bitmill.plugins.vllm import register

        register()


def register_sglang() -> None:
    try:
        wanted = is_wanted("sglang", tested=("1.0.1",))
    except ValueError as error:  # SGLang would log it among its other lines, and serve without the plug-in
        raise SystemExit(str(error)) from None
    if wanted:
        from bitmill.plugins.sglang import register

        register()
