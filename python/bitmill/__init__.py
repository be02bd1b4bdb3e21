"""Low-bit matmuls for LLM inference: y = x @ W.T, at the speed of memory."""

from bitmill import _core, regret, timing
from bitmill._options import Mixture
from bitmill._unpacked import Unpacked
from bitmill.arrays import Array, to_device, to_numpy
from bitmill.checkpoints import Checkpoint, CheckpointError, load
from bitmill.decoding import Cache, Rope, attention
from bitmill.experts import Experts
from bitmill.gating import GatedWeight, gated
from bitmill.info import build_info, devices, get_threads, install_prefix, set_threads, why_no_gpu
from bitmill.mixture_plans import explain_moe, moe_problems
from bitmill.mixtures import moe, moe_workspace_bytes
from bitmill.plans import Plan, Step, explain, use_cublaslt
from bitmill.products import matmul, workspace_bytes
from bitmill.routers import Router
from bitmill.routing import (
    Route,
    Routing,
    RoutingTable,
    get_routing,
    set_log_level,
    set_overrides,
    set_policy,
    set_table,
    use_tables,
)
from bitmill.tuning import Problem, TuneProgress, tune
from bitmill.w8a8 import quantize_activations, scaled_mm
from bitmill.weights import Weight, concat, quantize, weight_bytes

__version__ = _core.version()

__all__ = [
    "Array",
    "Cache",
    "Checkpoint",
    "CheckpointError",
    "Experts",
    "GatedWeight",
    "Mixture",
    "Plan",
    "Problem",
    "Rope",
    "Route",
    "Router",
    "Routing",
    "RoutingTable",
    "Step",
    "TuneProgress",
    "Unpacked",
    "Weight",
    "__version__",
    "attention",
    "build_info",
    "concat",
    "devices",
    "explain",
    "explain_moe",
    "gated",
    "get_routing",
    "get_threads",
    "install_prefix",
    "load",
    "matmul",
    "moe",
    "moe_problems",
    "moe_workspace_bytes",
    "quantize",
    "quantize_activations",
    "regret",
    "scaled_mm",
    "set_log_level",
    "set_overrides",
    "set_policy",
    "set_table",
    "set_threads",
    "timing",
    "to_device",
    "to_numpy",
    "tune",
    "use_cublaslt",
    "use_tables",
    "weight_bytes",
    "why_no_gpu",
    "workspace_bytes",
]
