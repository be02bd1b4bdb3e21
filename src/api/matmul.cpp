// bitmill_matmul: check the call, then hand it to the CPU or plan it and launch.
#include "cpu/matmul.hpp"

#include "api/boundary.hpp"
#include "api/matmul_launches.hpp"
#include "api/routes.hpp"
#include "api/weight.hpp"
#include "base/matrix.hpp"
#include "cpu/gather.hpp"
#include "cuda/gpu.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/gather_launch.hpp"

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
  if (x.cols != weight.k()) {
    reject("x has ", x.cols, " columns and the weight has K = ", weight.k(), "; x must be [M, K]");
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
                           const bitmill_weight& weight, const bitmill_matrix* activation_scale) {
  const auto check = [&](const bitmill_matrix& input, const char* input_name) {
    if (overlap(output, input)) reject(name, " overlaps ", input_name, " in memory; give ", name, " memory of its own");
  };
  check(call.x, "x");
  check(weight.bytes(), "the weight");
  if (call.bias != nullptr) check(*call.bias, "bias");
  if (activation_scale != nullptr) check(*activation_scale, "activation_scale");
  if (&output != &call.y) check(call.y, "y");
}

// Only the first `bytes` need be apart from the operands.
void check_workspace(const bitmill_matmul_options& options, size_t bytes, const plan::Call& call,
                     const bitmill_weight& weight) {
  if (options.workspace_bytes == 0) return;
  if (options.workspace == nullptr) {
    reject("workspace is NULL and workspace_bytes is ", options.workspace_bytes, "; pass the memory, or 0 bytes");
  }
  if (reinterpret_cast<uintptr_t>(options.workspace) % kernels::kVectorBytes != 0) {
    reject("workspace is at ", options.workspace, "; it must be 16-byte aligned");
  }
  const bitmill_matrix usable = byte_range(options.workspace, std::min(options.workspace_bytes, bytes), weight.device);
  check_output_is_apart(usable, "workspace", call, weight, options.activation_scale);
}

void run_on_cpu(const bitmill_weight& weight, const plan::Call& call, const std::optional<Fp8Activations>& fp8) {
  const auto multiply = [&](const bitmill_matrix& x, const bitmill_matrix& y) {
    if (fp8) return fp8_matmul_on_cpu(*fp8, weight.layout, weight.data, x, call.bias, y);
    cpu::matmul(weight.layout, weight.data, x, call.bias, y);
  };
  if (!weight.gathers()) return multiply(call.x, call.y);
  constexpr int64_t kSlabValues = int64_t{1} << 22;
  const int64_t slab = std::min(call.x.rows, cdiv(kSlabValues, weight.map_cols()));
  const Buffer memory(BITMILL_CPU, slab * weight.map_cols() * dtype_bytes(call.x.dtype));
  for (int64_t first = 0; first < call.x.rows; first += slab) {
    const bitmill_matrix x = some_rows(call.x, first, std::min(slab, call.x.rows - first));
    const bitmill_matrix gathered = plan::gathered_x(weight, x, memory.data());
    cpu::gather(x, weight.map(weight.data), gathered);
    multiply(gathered, some_rows(call.y, first, x.rows));
  }
}

// The workspace holds the gathered x, then the quantized x, then what the plan needs.
void run_on_gpu(const bitmill_weight& weight, const plan::Call& call, const bitmill_matmul_options& options,
                const plan::Schedule& forced, const std::optional<Fp8Activations>& fp8) {
  const size_t gathered_bytes = plan::gathered_bytes(weight, call.x.rows);
  const size_t x_bytes = gathered_bytes + (fp8 ? Fp8Activations::bytes(call.x.rows, weight.layout.k) : 0);
  if (options.workspace_bytes < x_bytes) {
    reject("workspace_bytes is ", options.workspace_bytes,
           fp8 ? ", and FP8 activations need " : ", and a gathered weight needs ", x_bytes,
           " for this x; size the workspace with ", fp8 ? "bitmill_fp8_workspace_bytes" : "bitmill_workspace_bytes");
  }
  const bool fits_cublaslt = plan::fits_cublaslt(call.bias, call.y);
  const plan::Problem problem{.layout = weight.layout,
                              .m = call.x.rows,
                              .activations = plan::activations_of(call.x.dtype),
                              .device = &gpu::describe(weight.device),
                              .workspace_bytes = options.workspace_bytes - x_bytes,
                              .forced = forced,
                              .x_has_boxes = x_bytes > 0 || plan::has_boxes(call.x, sizeof(uint16_t)),
                              .cublaslt = fits_cublaslt ? cublaslt_on(weight.device) : plan::Cublaslt::unfit,
                              .fp8 = fp8 ? std::optional(fp8->summing) : std::nullopt};
  const plan::Plan plan = route::route(problem);
  if (x_bytes + plan.geometry.workspace_bytes > 0) {
    gpu::check_pointer(weight.device, call.workspace, "workspace");
    check_workspace(options, x_bytes + std::max(plan.geometry.workspace_bytes, plan::kMaxWorkspaceBytes), call, weight);
  }
  auto* const workspace = static_cast<std::byte*>(call.workspace);
  GpuCall on{weight.device, options.stream, call, fp8, workspace + gathered_bytes};
  on.call.workspace = workspace + x_bytes;
  if (weight.gathers()) {
    launch_dependent(weight.device, plan::gather_launch(weight, weight.data, call.x, workspace, *problem.device),
                     call.dependent_launch, options.stream);
    on.call.x = plan::gathered_x(weight, call.x, workspace);
  }
  launch_matmul(on, problem, plan);
}

void matmul(const bitmill_matrix& x, const bitmill_weight& weight, const bitmill_matrix& y,
            const bitmill_matmul_options& options) {
  check_x(x, weight);
  check_like_x(y, "y", x.rows, x, weight);
  check_writable(y, "y");
  if (options.bias != nullptr) check_like_x(checked_matrix(options.bias, "bias"), "bias", 1, x, weight);
  const plan::Call call{weight.data, x, options.bias, y, options.workspace, options.no_dependent_launch == 0};
  const auto fp8 =
      read_activations(weight.layout, options.activations, options.activation_scale, options.fast_accumulation);
  if (options.activation_scale != nullptr) check_device(*options.activation_scale, "activation_scale", weight);
  check_output_is_apart(call.y, "y", call, weight, options.activation_scale);
  check_workspace(options, plan::kMaxWorkspaceBytes, call, weight);
  const plan::Schedule forced = plan::parse_schedule(options.schedule != nullptr ? options.schedule : "");
  if (weight.device == BITMILL_CPU && forced != plan::Schedule{}) {
    reject("schedule is \"", options.schedule, "\" and the weight is on the CPU, which has none; leave it out");
  }

  if (x.rows == 0) return;
  if (weight.device != BITMILL_CPU) return run_on_gpu(weight, call, options, forced, fp8);
  run_on_cpu(weight, call, fp8);
}

bitmill_status find_workspace_bytes(const bitmill_weight* weight, int64_t max_m, int64_t activations, size_t* bytes) {
  return guarded([&] {
    const bitmill_weight& known = required(weight, "weight");
    size_t& result = required(bytes, "bytes");
    if (max_m < 0 || max_m > plan::kMaxTokens) reject("max_m is ", max_m, "; it must be from 0 to ", plan::kMaxTokens);
    const bool fp8 = read_activations(known.layout, activations, nullptr, 0).has_value();
    result = 0;
    if (known.device == BITMILL_CPU) return;
    const plan::Device& device = gpu::describe(known.device);
    const plan::Cublaslt cublaslt = cublaslt_on(known.device);
    const bool copies = route::may_copy_weight(known.layout, device, max_m, cublaslt, fp8);
    result = std::max(plan::workspace_bytes(known.layout, device, max_m, cublaslt),
                      copies ? plan::dense_copy_bytes(known.layout) : 0) +
             (fp8 ? Fp8Activations::bytes(max_m, known.layout.k) : 0) + plan::gathered_bytes(known, max_m);
  });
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
  return bitmill::api::find_workspace_bytes(weight, max_m, BITMILL_ACTIVATIONS_AS_GIVEN, bytes);
}

bitmill_status bitmill_fp8_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes) {
  return bitmill::api::find_workspace_bytes(weight, max_m, BITMILL_ACTIVATIONS_FP8, bytes);
}
