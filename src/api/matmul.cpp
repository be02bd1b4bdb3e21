// bitmill_matmul: check the call, then hand it to the CPU or plan it and launch.
#include "cpu/matmul.hpp"

#include "api/boundary.hpp"
#include "api/weight.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "plan/launches.hpp"

namespace bitmill::api {
namespace {

void check_device(const bitmill_matrix& matrix, const char* name, const bitmill_weight& weight) {
  if (matrix.device != weight.device) {
    reject(name, " is on ", device_name(matrix.device), " and the weight is on ", device_name(weight.device),
           "; move one of them");
  }
}

void check_x(const bitmill_matrix& x, const bitmill_weight& weight) {
  check_device(x, "x", weight);
  const bool on_cpu = weight.device == BITMILL_CPU;
  if (x.dtype != BITMILL_F16 && x.dtype != BITMILL_BF16 && (x.dtype != BITMILL_F32 || !on_cpu)) {
    reject("x is ", dtype_name(x.dtype), "; convert it to float16", on_cpu ? ", bfloat16 or float32" : " or bfloat16");
  }
  if (x.cols != weight.layout.k) {
    reject("x has ", x.cols, " columns and the weight has K = ", weight.layout.k, "; x must be [M, K]");
  }
  if (x.rows > plan::kMaxTokens) reject("x has ", x.rows, " rows; split it into parts of at most ", plan::kMaxTokens);
}

// For y and the bias.
void check_like_x(const bitmill_matrix& matrix, const char* name, int64_t rows, const bitmill_matrix& x,
                  const bitmill_weight& weight) {
  check_device(matrix, name, weight);
  if (matrix.dtype != x.dtype) {
    reject(name, " is ", dtype_name(matrix.dtype), " and x is ", dtype_name(x.dtype), "; give both the same type");
  }
  if (matrix.rows != rows || matrix.cols != weight.layout.n) {
    reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; it must be [", rows, ", ", weight.layout.n, "]");
  }
}

void check_output_is_apart(const bitmill_matrix& output, const char* name, const plan::Call& call,
                           const bitmill_weight& weight) {
  const auto check = [&](const bitmill_matrix& input, const char* input_name) {
    if (overlap(output, input)) reject(name, " overlaps ", input_name, " in memory; give ", name, " memory of its own");
  };
  check(call.x, "x");
  check(weight.bytes(), "the weight");
  if (call.bias != nullptr) check(*call.bias, "bias");
  if (&output != &call.y) check(call.y, "y");
}

void check_workspace(const bitmill_matmul_options& options, const plan::Call& call, const bitmill_weight& weight) {
  if (options.workspace_bytes == 0) return;
  if (options.workspace == nullptr) {
    reject("workspace is NULL and workspace_bytes is ", options.workspace_bytes, "; pass the memory, or 0 bytes");
  }
  if (reinterpret_cast<uintptr_t>(options.workspace) % kernels::kVectorBytes != 0) {
    reject("workspace is at ", options.workspace, "; it must be 16-byte aligned");
  }
  const size_t usable = std::min(options.workspace_bytes, plan::kMaxWorkspaceBytes);
  check_output_is_apart(byte_range(options.workspace, usable, weight.device), "workspace", call, weight);
}

void launch_on_gpu(const bitmill_weight& weight, const plan::Call& call, const bitmill_matmul_options& options,
                   const plan::Schedule& forced) {
  const plan::Device& device = gpu::describe(weight.device);
  const plan::Problem problem{.layout = weight.layout,
                              .m = call.x.rows,
                              .activations = plan::activations_of(call.x.dtype),
                              .device = &device,
                              .workspace_bytes = options.workspace_bytes,
                              .forced = forced,
                              .x_has_boxes = plan::has_boxes(call.x, sizeof(uint16_t))};
  const plan::Plan plan = plan::choose(problem);
  if (plan.schedule.tile == 1)
    return gpu::launch(weight.device, plan::tile_launch(problem, plan, call), options.stream);
  if (plan.geometry.workspace_bytes > 0) gpu::check_pointer(weight.device, call.workspace, "workspace");
  for (int64_t token = 0; token < problem.m; token += plan::kMaxTokensPerLaunch) {
    const kernels::Launch launch = plan::stream_launch(problem, plan, call, token);
    gpu::launch(weight.device, launch, options.stream);
    if (const auto sum = plan::sum_launch(problem, call, launch, token))
      gpu::launch(weight.device, *sum, options.stream);
  }
}

void matmul(const bitmill_matrix& x, const bitmill_weight& weight, const bitmill_matrix& y,
            const bitmill_matmul_options& options) {
  check_x(x, weight);
  check_like_x(y, "y", x.rows, x, weight);
  check_writable(y, "y");
  if (options.bias != nullptr) check_like_x(checked_matrix(options.bias, "bias"), "bias", 1, x, weight);
  const plan::Call call{weight.data, x, options.bias, y, options.workspace, options.no_dependent_launch == 0};
  check_output_is_apart(y, "y", call, weight);
  check_workspace(options, call, weight);
  const plan::Schedule forced = plan::parse_schedule(options.schedule != nullptr ? options.schedule : "");
  if (weight.device == BITMILL_CPU && forced != plan::Schedule{}) {
    reject("schedule is \"", options.schedule, "\" and the weight is on the CPU, which has none; leave it out");
  }

  if (x.rows == 0) return;
  if (weight.device == BITMILL_CPU) {
    cpu::matmul(weight.layout, weight.data, x, options.bias, y);
  } else {
    launch_on_gpu(weight, call, options, forced);
  }
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_matmul(const bitmill_matrix* x, const bitmill_weight* weight, const bitmill_matrix* y,
                              const bitmill_matmul_options* options) {
  using namespace bitmill;
  return api::guarded([&] {
    const bitmill_matrix& input = checked_matrix(x, "x");
    const bitmill_weight& packed = api::filled_weight(weight, "weight");
    const bitmill_matrix& output = checked_matrix(y, "y");
    api::matmul(input, packed, output,
                options != nullptr ? api::read_sized(options, "options") : bitmill_matmul_options{});
  });
}

bitmill_status bitmill_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes) {
  using namespace bitmill;
  return api::guarded([&] {
    const bitmill_weight& known = api::required(weight, "weight");
    size_t& result = api::required(bytes, "bytes");
    if (max_m < 0 || max_m > plan::kMaxTokens) reject("max_m is ", max_m, "; it must be from 0 to ", plan::kMaxTokens);
    result = known.device == BITMILL_CPU ? 0 : plan::workspace_bytes(known.layout, gpu::describe(known.device), max_m);
  });
}
