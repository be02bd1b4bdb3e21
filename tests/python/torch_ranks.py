"""What each process of test_torch_parallel.py checks. Arguments: its rank, the number of ranks, a file, a device."""

import copy
import datetime
import json
import sys
import traceback

import numpy as np
import pytest
import torch
import torch.distributed as dist

from bitmill.cli.samples import Variant, draw
from bitmill.torch import ColumnParallelLinear, RowParallelLinear
from support import assert_product, assert_same_bits, dequantized, normal
from torch_support import FP8, INT4, NVFP4, act_order_weight, compiled, tensor

N, K = 195, 330
CHECKS = []


def check(function):
    CHECKS.append(function)
    return function


def weights(rng):
    for variant in (INT4, FP8, NVFP4, Variant("mxfp4", "float8_e8m0fnu"), Variant("int8-channel", "float32")):
        sample = draw(variant, N, K, rng)
        yield sample.weight("cpu"), sample.values
    yield act_order_weight(rng, n=N, k=320)


def assert_sum(y, x, values, bias):
    """Each rank's part is rounded to y's type, and so is their sum."""
    x64, bias64 = x.detach().cpu().double().numpy(), bias.astype(np.float64)
    bound = 2 * torch.finfo(y.dtype).eps * (np.abs(x64) @ np.abs(values).T + np.abs(bias64)) / np.sqrt(x.shape[-1] / 16)
    assert y.shape == (*x.shape[:-1], len(values))
    assert (np.abs(y.detach().cpu().double().numpy() - (x64 @ values.T + bias64)) <= bound).all()


@check
def columns_at_any_cut(rng, rank, device):
    for weight, values in weights(rng):
        bias, x = normal(rng, N), tensor(rng, (2, 3, weight.shape[1]), device, "float16")
        for sizes, cut in ((None, 98), ([64, 131], 64), ([N - 1, 1], N - 1)):
            rows = slice(cut, None) if rank else slice(cut)
            layer = ColumnParallelLinear(weight, bias, sizes=sizes, device=device)
            assert np.array_equal(dequantized(layer.weight), dequantized(weight)[rows])
            assert_product(layer(x), x, values[rows], bias[rows])
            layer.gather_output = True
            assert_product(layer(x), x, values, bias)


@check
def rows_at_any_cut(rng, rank, device):
    for weight, values in weights(rng):
        k = weight.shape[1]
        bias, x = normal(rng, N), tensor(rng, (2, 3, k), device, "float16")
        for sizes, cut in ((None, k // 2), ([7, k - 7], 7), ([k - 1, 1], k - 1)):
            columns = slice(cut, None) if rank else slice(cut)
            layer = RowParallelLinear(weight, bias, sizes=sizes, device=device)
            assert np.array_equal(dequantized(layer.weight), dequantized(weight)[:, columns])
            assert_sum(y := layer(x[..., columns]), x, values, bias)
            assert_same_bits(RowParallelLinear(weight, bias, sizes=sizes, split_input=True, device=device)(x), y)


@check
def the_bias_is_added_once(rng, rank, device):
    bias = torch.arange(N, dtype=torch.bfloat16, device=device)
    layer = RowParallelLinear(next(weights(rng))[0], bias, split_input=True, device=device)
    assert torch.equal(layer(torch.zeros(K, dtype=torch.bfloat16, device=device)), bias)
    assert layer(torch.zeros(0, K, dtype=torch.bfloat16, device=device)).shape == (0, N)


@check
def fused_parts(rng, rank, device):
    for weight, values in weights(rng):
        bias, x = normal(rng, N), tensor(rng, (3, weight.shape[1]), device, "float16")
        options = {"parts": [129, 33, 33], "sizes": [[86, 43], [22, 11], None], "device": device}
        rows = np.r_[86:129, 151:162, 179:195] if rank else np.r_[0:86, 129:151, 162:179]
        assert_product(ColumnParallelLinear(weight, bias, **options)(x), x, values[rows], bias[rows])
        assert_product(ColumnParallelLinear(weight, bias, gather_output=True, **options)(x), x, values, bias)


def two_layers(rng, device):
    up, down = draw(INT4, 131, 64, rng).weight("cpu"), draw(FP8, 40, 131, rng).weight("cpu")
    return torch.nn.Sequential(
        ColumnParallelLinear(up, normal(rng, 131), device=device),
        torch.nn.ReLU(),
        RowParallelLinear(down, normal(rng, 40), activations="fp8", activation_scale=0.1, device=device),
        ColumnParallelLinear(draw(NVFP4, 21, 40, rng).weight("cpu"), parts=[10, 11], gather_output=True, device=device),
    )


def compilable(model, device):
    """Compiled, a gather becomes a collective in which gloo reads a GPU's memory from the host, and crashes."""
    return model if device == "cpu" else model[:3]


@check
def compiled_at_any_m(rng, rank, device):
    model = compilable(two_layers(rng, device), device)
    fast = compiled(model, dynamic=True)
    for m in (3, 17):
        assert_same_bits(fast(x := tensor(rng, (m, 64), device, "float16")), model(x))


@check
def a_gradient_is_refused_and_never_lost(rng, rank, device):
    model = two_layers(rng, device)
    x = tensor(rng, (3, 64), device, "float16")
    for part in (model[:3], model):
        for eager, compiles in ((part, False), (compilable(part, device), True)):
            y = (compiled(eager) if compiles else eager)(x.clone().requires_grad_())
            assert_same_bits(y, eager(x))
            with pytest.raises(RuntimeError, match="no backward pass"):
                y.sum().backward()


@check
def each_rank_saves_and_copies_its_own_slice(rng, rank, device):
    model, other = two_layers(rng, device), two_layers(rng, device)
    other.load_state_dict(model.state_dict())
    x = tensor(rng, (3, 64), device, "float16")
    assert_same_bits(copy.deepcopy(other)(x), model(x))


@check
def the_other_constructors_give_no_plain_layer(rng, rank, device):
    dense = torch.nn.Linear(K, N)
    for kind, shape in ((ColumnParallelLinear, (98 - rank, K)), (RowParallelLinear, (N, K // 2))):
        layer = kind.from_linear(dense, "nvfp4", device=device)
        assert (type(layer), layer.weight.shape, layer.weight.device) == (kind, shape, device)
        with pytest.raises(TypeError, match="load_state_dict"):
            kind.from_state_dict(layer.state_dict())


@check
def a_group_of_one(rng, rank, device):
    groups = [dist.new_group([each]) for each in range(2)]
    weight, values = next(weights(rng))
    bias, x = normal(rng, N), tensor(rng, (3, K), device, "float16")
    layer = RowParallelLinear(weight, bias, group=groups[rank], device=device)
    for each in (layer, copy.deepcopy(layer)):
        assert each.group is groups[rank]
        assert_product(each(x), x, values, bias)
    with pytest.raises(ValueError, match="group does not hold this process"):
        RowParallelLinear(weight, group=groups[1 - rank])


@check
def mistakes_fail_on_every_rank(rng, rank, device):
    weight = next(weights(rng))[0]
    for kind, options, message in (
        (ColumnParallelLinear, {"sizes": [N]}, "one size for each of the 2 ranks"),
        (ColumnParallelLinear, {"sizes": [0, N]}, "pass positive sizes"),
        (ColumnParallelLinear, {"parts": [N - 1, 1]}, "cannot be cut among 2 ranks"),
        (ColumnParallelLinear, {"parts": [1, 2]}, f"parts is .1, 2.; .* add up to {N}"),
        (ColumnParallelLinear, {"parts": [N - 2, 2], "sizes": [None]}, "for each of the 2 parts"),
        (ColumnParallelLinear, {"parts": [N - 2, 2], "sizes": [98, 97]}, r"sizes\[0\] is 98; pass a list"),
        (ColumnParallelLinear, {"bias": normal(rng, 98)}, rf"pass shape \({N},\)"),
        (RowParallelLinear, {"sizes": [1.5, 2]}, "an entry of sizes is 1.5"),
        (RowParallelLinear, {"bias": normal(rng, K)}, rf"pass shape \({N},\)"),
    ):
        with pytest.raises((TypeError, ValueError), match=message):
            kind(weight, **options)
    with pytest.raises(ValueError, match=f"whose last dimension is {K}"):
        RowParallelLinear(weight, split_input=True)(tensor(rng, (3, K + 1)))


def main(rank, ranks, file, device):
    timeout = datetime.timedelta(seconds=120)
    dist.init_process_group(
        "gloo", init_method=f"file://{file}", rank=int(rank), world_size=int(ranks), timeout=timeout
    )
    results = {}
    for each in CHECKS:
        try:
            each(np.random.default_rng(0), int(rank), device)
            results[each.__name__] = "passed"
        except BaseException:  # as pytest's failures are
            results[each.__name__] = traceback.format_exc()
            break  # the ranks are out of step
    print(json.dumps(results), flush=True)
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
