"""The command that an operator types, in a process of its own."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

import pytest
import torch
import transformers

from checkpoints import dense_model, quantized_model
from reference import NEW_TOKENS, assert_greedy, prompts, reference_logits
from sglang_support import HAS_GPU, HAS_KERNELS, engine_options

_MOST_SECONDS = 300
needs_attention = pytest.mark.skipif(HAS_GPU and not HAS_KERNELS, reason="SGLang's kernels are not installed")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _serve(folder, log, **options):
    """Gives a function that posts to the server."""
    port, key = _free_port(), secrets.token_hex()  # without a key of its own, the server refuses to reload
    options |= {"port": port, "admin_api_key": key, "skip_server_warmup": True}
    command = [sys.executable, "-m", "sglang.cli.main", "serve", f"--model-path={folder}", "--host=127.0.0.1"]
    for name, value in (engine_options() | options).items():
        flag = f"--{name.replace('_', '-')}"
        command += [flag] if value is True else [flag, *map(str, value if isinstance(value, list) else [value])]
    environment = os.environ | {"SGLANG_DISTRIBUTED_INIT_METHOD_OVERRIDE": f"file://{log.with_name('store')}"}

    def post(path, **body):
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
        request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)

    with (
        log.open("w") as out,
        subprocess.Popen(command, stdout=out, stderr=out, env=environment, start_new_session=True) as server,
    ):
        try:
            deadline = time.monotonic() + _MOST_SECONDS
            while "ready to roll" not in log.read_text():
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield post
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def _check_tokens(post, twin):
    asked = prompts(twin, count=1)
    greedy = {"temperature": 0, "max_new_tokens": NEW_TOKENS, "ignore_eos": True}
    tokens = [post("generate", input_ids=asked[0], sampling_params=greedy)["output_ids"]]
    assert_greedy(tokens, reference_logits(twin, asked, tokens), engine_options()["dtype"])
    return asked[0], tokens[0]


@needs_attention
def test_the_server_answers(make, tmp_path):
    folder, twin = make("real", "gptq")
    with _serve(folder, log := tmp_path / "log") as post:
        asked, tokens = _check_tokens(post, twin)
        answer = post("v1/completions", model="any", prompt=asked, temperature=0, max_tokens=NEW_TOKENS)
    assert answer["choices"][0]["text"] == transformers.AutoTokenizer.from_pretrained(folder).decode(tokens)
    assert log.read_text().count("runs 120 linear layers in int4-g64") == 1


@needs_attention
@pytest.mark.skipif(torch.cuda.device_count() == 1, reason="one GPU cannot be two ranks")
def test_a_pipeline_of_two_stages_answers_and_reloads(make, tmp_path):
    folder, twin = make("qwen3_moe", "compressed-int4")
    negated = dense_model(tmp_path / "other", "qwen3_moe")
    other, other_twin = quantized_model(negated, "compressed-int4", edit=lambda key, x: -x if "o_proj" in key else x)
    with _serve(folder, log := tmp_path / "log", pp_size=2, skip_tokenizer_init=True) as post:
        before = _check_tokens(post, twin)
        assert post("update_weights_from_disk", model_path=str(other))["success"]
        assert _check_tokens(post, other_twin) != before
    assert log.read_text().count("1 router, the norms and residuals of 1 layer") == 2


def _load_plugins(version=None, **variables):
    program = (
        f"import sys, sglang, sglang.srt.plugins as plugins; sglang.__version__ = {version!r} or sglang.__version__; "
        "plugins.load_plugins(); print('bitmill.plugins.sglang' in sys.modules)"
    )
    return subprocess.run([sys.executable, "-c", program], env=os.environ | variables, capture_output=True, text=True)


def test_without_the_variable_sglang_is_untouched():
    assert _load_plugins(BITMILL_PLUGIN="").stdout.split()[-1] == "False"


def test_another_version_runs_its_own_kernels():
    done = _load_plugins("9.9")
    assert done.stdout.split()[-1] == "False"
    assert "it is version 9.9" in done.stderr


def test_a_bad_variable_stops_sglang():
    done = _load_plugins(BITMILL_QUANTIZE="int5")
    assert done.returncode
    assert "BITMILL_QUANTIZE" in done.stderr
