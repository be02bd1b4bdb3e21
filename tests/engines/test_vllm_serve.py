"""The command that an operator types, in a process of its own."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
import transformers

from reference import NEW_TOKENS, assert_greedy, prompts, reference_logits
from vllm_support import engine_options

_MOST_SECONDS = 300


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until_ready(server, log):
    deadline = time.monotonic() + _MOST_SECONDS
    while "Application startup complete" not in log.read_text():
        assert server.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.5)


def test_the_server_answers(make, tmp_path):
    pytest.importorskip("uvicorn", reason="vLLM's server is not installed")
    folder, twin = make("real", "gptq")
    port, log, asked = _free_port(), tmp_path / "log", prompts(folder, count=1)
    command = [sys.executable, "-m", "vllm.entrypoints.cli.main", "serve", folder, "--host=127.0.0.1", f"--port={port}"]
    for name, value in (engine_options() | {"dtype": "float16"}).items():
        flag = name.replace("_", "-")
        text = json.dumps(value) if isinstance(value, dict) else value
        command.append(f"--{flag}" if value is True else f"--no-{flag}" if value is False else f"--{flag}={text}")
    environment = os.environ | {"VLLM_ENABLE_V1_MULTIPROCESSING": "1", "PYTHONUNBUFFERED": "1"}
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out, env=environment) as server:
        try:
            _wait_until_ready(server, log)
            body = {"prompt": asked[0], "temperature": 0, "max_tokens": NEW_TOKENS, "return_token_ids": True}
            request = urllib.request.Request(
                f"http://127.0.0.1:{port}/v1/completions",
                json.dumps(body).encode(),
                {"Content-Type": "application/json"},
            )
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
                answer = json.load(reply)["choices"][0]
        finally:
            server.terminate()
    assert log.read_text().count("runs 120 linear layers in int4-g64") == 1
    assert_greedy([answer["token_ids"]], reference_logits(twin, asked, [answer["token_ids"]]), "float16")
    assert answer["text"] == transformers.AutoTokenizer.from_pretrained(folder).decode(answer["token_ids"])


def test_without_the_variable_vllm_is_untouched():
    program = (
        "import sys, vllm.plugins; vllm.plugins.load_general_plugins(); "
        "print(*sorted(name for name in sys.modules if name.startswith('bitmill.plugins')))"
    )
    environment = {name: value for name, value in os.environ.items() if name != "BITMILL_PLUGIN"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "bitmill.plugins bitmill.plugins.switches"
