#include "abi/matmul_launches.hpp"

#include <array>
#include <tuple>

#include "abi/routes.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/fusion_launches.hpp"
#include "plan/quantize_launch.hpp"
#include "plan/scaled_tiles.hpp"

namespace bitmill::api {
namespace {

QuantizeOperands quantize(const GpuCall& on, const Fp8Activations& fp8, ActivationForm form) {
  const QuantizeOperands operands = fp8.quantizing(on.call.x, on.fp8_memory, form);
  launch_dependent(on.device, plan::quantize_launch(operands), on.call.dependent_launch, on.stream);
  return operands;
}

void launch_packed_w8a8(const GpuCall& on, const plan::Problem& problem, const plan::Plan& plan,
                        const Fp8Activations& fp8) {
  const QuantizeOperands quantized = quantize(on, fp8, ActivationForm::codes_for_packed);
  ScaledOperands operands{};
  operands.a = quantized.codes;
  operands.a_scales = quantized.scales;
  operands.bias = on.call.bias;
  operands.y = on.call.y;
  launch_dependent(on.device, plan::packed_tile_launch(problem, plan, on.call.packed, operands),
                   on.call.dependent_launch, on.stream);
}

bool launch_through_copy(const GpuCall& on, const plan::Problem& problem) {
  const plan::Call& call = on.call;
  const Layout& layout = problem.layout;
  gpu::load_cublaslt(on.device);
  gpu::launch(on.device, plan::dequantize_launch(problem, call), on.stream);
  const bitmill_matrix copy{
      call.workspace, call.x.dtype, on.device, layout.n, layout.k, plan::dense_copy_pitch(layout), 1};
  return gpu::launch_cublaslt(on.device, {call.x, copy, call.y, call.bias}, on.stream);
}

void launch_stream(const GpuCall& on, const plan::Problem& problem, const plan::Plan& plan, bool beside) {
  for (int64_t token = 0; token < problem.m; token += plan::kMaxTokensPerLaunch) {
    kernels::Launch launch = plan::stream_launch(problem, plan, on.call, token);
    if (beside && token == 0) launch.run_beside_previous();
    gpu::launch(on.device, launch, on.stream);
    if (const auto sum = plan::sum_launch(problem, on.call, launch, token)) gpu::launch(on.device, *sum, on.stream);
  }
}

bool launch_one_plan(GpuCall on, const plan::Problem& problem, const plan::Plan& plan, const Turn& turn) {
  if (on.fp8 && plan.schedule.fp8 == 1) {
    launch_packed_w8a8(on, problem, plan, *on.fp8);
    return true;
  }
  if (on.fp8) {
    const bitmill_matrix bytes = quantize(on, *on.fp8, ActivationForm::values).codes;
    on.call.x = {bytes.data, on.call.x.dtype, on.device, problem.m, problem.layout.k, bytes.row_stride / 2, 1};
  }
  if (plan.schedule.cublaslt == 1) return launch_through_copy(on, problem);
  const bool beside = turn.follows_tiles && !on.fp8;
  if (on.fused.normalizes() || on.fused.finishes()) {
    kernels::Launch launch = plan::fused_launch(problem, plan, on.call, on.fused);
    if (beside) launch.run_beside_previous();
    gpu::launch(on.device, launch, on.stream);
  } else if (plan.schedule.tile == 1) {
    gpu::launch(on.device, plan::tile_launch(problem, plan, on.call), on.stream);
  } else {
    launch_stream(on, problem, plan, beside);
  }
  return true;
}

// As run_plans takes it.
bool launch_turn(const GpuCall& whole, const plan::Problem& body, const plan::Plan& plan, const Turn& turn) {
  GpuCall on = whole;
  on.call.x = some_rows(whole.call.x, turn.first_token, body.m);
  on.call.y = some_rows(whole.call.y, turn.first_token, body.m);
  bitmill_matrix residual{};
  if (whole.fused.residual != nullptr) {
    residual = some_rows(*whole.fused.residual, turn.first_token, body.m);
    on.fused.residual = &residual;
  }
  return launch_one_plan(on, body, plan, turn);
}

}  // namespace

void launch_matmul(const GpuCall& whole, const plan::Problem& problem, const plan::Plan& plan) {
  run_plans(problem, plan, [&](const auto&... turn) { return launch_turn(whole, turn...); });
}

bool launch_finishing(GpuCall whole, const plan::Problem& problem, const plan::Plan& plan, const Fusions& fusions) {
  // The plans are kept for the launches, so that the remainder's is looked up once.
  std::array<std::tuple<plan::Problem, plan::Plan, Turn>, 2> turns;
  size_t count = 0;
  bool can = true;
  run_plans(problem, plan, [&](const plan::Problem& body, const plan::Plan& its_plan, const Turn& turn) {
    can = can && plan::can_finish(body, its_plan);
    turns.at(count++) = {body, its_plan, turn};
    return true;
  });
  whole.fused = {.gate = fusions.gate, .residual = fusions.residual};
  for (size_t i = 0; can && i < count; ++i) {
    const auto& [body, its_plan, turn] = turns[i];
    launch_turn(whole, body, its_plan, turn);
  }
  return can;
}

}  // namespace bitmill::api
