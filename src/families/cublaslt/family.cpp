// The routes through cuBLASLt: scaled_mm's tensors as they are, or a packed weight's 16-bit copy in the scratch.
#include "families/cublaslt/family.hpp"

#include <array>
#include <atomic>
#include <functional>
#include <vector>

#include "families/common.hpp"
#include "families/cublaslt/dequantize_params.hpp"
#include "families/stream/specs.hpp"
#include "steps/steps.hpp"

namespace bitmill::families::cublaslt {
namespace {

std::atomic<uint64_t> turned_on = 0;  // a bit per GPU

uint64_t bit_of(int device) { return device >= 0 && device < 64 ? uint64_t{1} << device : 0; }

bool is_aligned(const bitmill_matrix& matrix) {
  return reinterpret_cast<uintptr_t>(matrix.data) % kernels::kVectorBytes == 0;
}

bool is_vector(const bitmill_matrix& column) {
  return is_aligned(column) && (column.rows == 1 || column.row_stride == 1);
}

bool copies(const Problem& problem) { return problem.operation == Operation::matmul; }
int64_t copy_pitch(const Layout& layout) { return round_up(layout.k, kernels::kVectorCols); }
size_t copy_bytes(const Problem& problem) {
  return copies(problem) ? problem.layout().n * copy_pitch(problem.layout()) * sizeof(uint16_t) : 0;
}

Claim claim(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.cublaslt == 1) return Claim::sole;
  // The wgmma kernels are as fast with no copy, and so is one block of a stream kernel.
  const bool may_gain =
      !copies(problem) || (!problem.device->has_wgmma && problem.m > kernels::kWarpShapes.back().tokens);
  return may_gain && problem.allows_cublaslt() && forced.cublaslt == kFree && forced.is_open() ? Claim::weighed
                                                                                               : Claim::none;
}

void for_each_schedule(const Problem& problem, Search /*search*/, Checks& checks, const Weigh& weigh) {
  Schedule others = problem.options.forced;
  others.cublaslt = others.body = kFree;
  if (!checks.fail(!others.is_open(), "cublaslt=1 takes no other key; leave them out")) weigh({.cublaslt = 1});
}

bool lay_out(const Problem& problem, const Schedule& /*schedule*/, Geometry& geometry, Checks& checks) {
  const bool is_unfit = problem.cublaslt == Cublaslt::unfit || !problem.feeds_tma();
  const size_t bytes = copy_bytes(problem), room = problem.scratch_bytes;
  geometry = {.blocks_per_sm = 1, .scratch_bytes = bytes};
  if (copies(problem)) {
    return !checks.fail(is_unfit,
                        "cuBLASLt needs x, y and the bias to have contiguous rows that start at multiples of 16 bytes, "
                        "and a kernel for the call; leave it out") &&
           !checks.fail(bytes > room, "the weight's 16-bit copy needs a workspace of ", bytes, " bytes",
                        problem.quantizes() ? " beside the 8-bit activations" : "", ", and there are ", room,
                        "; pass one that is ", bytes - room, " bytes larger");
  }
  return !checks.fail(problem.options.has_integers(), "bitmill gives cuBLASLt no INT8 tensors; leave it out") &&
         !checks.fail(problem.device->capability < 89, "cuBLASLt multiplies FP8 from SM89 on; leave it out") &&
         !checks.fail(
             is_unfit,
             "cuBLASLt needs a K that is a multiple of 16, contiguous and 16-byte aligned lines in all tensors, "
             "and two scales per tensor or, on SM90, two vectors or blocks in its own order. It must also be "
             "installed, and have a kernel for the call; leave it out");
}

Cost cost(const Problem& problem, const Candidate& /*candidate*/) {
  // The shares of the data sheet's rates that it reaches on an H100, in the order of A8.
  struct Shares {
    double tensor, memory;
  };
  constexpr std::array<Shares, 4> kShares = {{{0.7, 0.9}, {0.61, 0.64}, {0.72, 0.68}, {0.63, 0.68}}};
  constexpr double kCallCycles = 6000, kOverlap = 3;
  const Device& device = *problem.device;
  const Layout& layout = problem.layout();
  const Shares shares = kShares.at(static_cast<size_t>(copies(problem) ? A8::none : problem.options.a8));
  const double rate = memory_bytes_per_cycle(device);
  const double copying = copies(problem) ? static_cast<double>(copy_bytes(problem) + layout.bytes) / rate : 0;
  // FP8 runs at twice the rate.
  const double flops =
      (copies(problem) ? 2 : 1) * static_cast<double>(problem.m) * static_cast<double>(layout.n * layout.k);
  const double tensor = flops / (device.sm_count * device.flops_per_cycle() * shares.tensor);
  const double memory =
      static_cast<double>(copies(problem) ? copy_bytes(problem) : layout.bytes) / (rate * shares.memory);
  return {(kCallCycles + copying + soft_max(tensor, memory, kOverlap)) / device.clock_ghz * 1e-3,
          memory + copying > tensor ? "memory" : "instructions"};
}

kernels::Kernel dequantizer() {
  return kernel_of(kernels::Single<kernels::DequantizeParams>{}, "dequantize", kernels::kDequantizeRegisters);
}

Step dequantize(const Problem& problem) {
  const Layout& layout = problem.layout();
  const uint32_t col_blocks = narrow(cdiv(layout.k, kernels::kDequantizeCols));
  const kernels::Launch launch{.kernel = dequantizer(),
                               .grid = {narrow(cdiv(layout.n, kTileRows) * col_blocks), 1, 1},
                               .block = {kernels::kDequantizeCols / kernels::kVectorCols, kTileRows, 1}};
  return step_of(launch, [=](const Operands& on) {
    gpu::load_cublaslt(on.device());  // so that nothing is launched where it is missing
    return kernels::DequantizeParams{
        .weight = weight_params(layout, on),
        .format = layout.format,
        .factors = reinterpret_cast<const RowFactor*>(on.packed.data() + layout.row_data_offset),
        .n = narrow(layout.n),
        .group = narrow(layout.group),
        .col_blocks = col_blocks,
        .f16 = problem.dtype == BITMILL_F16,
        .out = static_cast<uint16_t*>(on.workspace),
        .pitch = narrow(copy_pitch(layout))};
  });
}

bool multiply(const Problem& problem, const kernels::Launch& /*launch*/, Operands on) {
  const Options& options = problem.options;
  if (options.f32_output) on.bias = nullptr;
  if (copies(problem)) {
    const Layout& layout = problem.layout();
    const bitmill_matrix copy{on.workspace, problem.dtype, on.device(), layout.n, layout.k, copy_pitch(layout), 1};
    return gpu::launch_cublaslt(on.device(), {on.x, copy, on.y, on.bias}, on.stream);
  }
  if (options.forced.cublaslt != 1 && !is_installed(on.device())) return false;  // a published rule needs no switch
  const ScaledOperands scaled = on.scaled(options.a8 == A8::grouped);
  // Asked again, because a body's or a remainder's scales lie differently from the whole call's.
  return fits(problem, on) &&
         gpu::launch_cublaslt(on.device(), {on.x, on.w, on.y, on.bias, &scaled, options.a8 == A8::fast}, on.stream);
}

std::vector<Step> list_steps(const Problem& problem, const Candidate& /*candidate*/) {
  std::vector<Step> list;
  if (copies(problem)) list.emplace_back(dequantize(problem)).prepares_weight = true;
  Step& call = list.emplace_back();
  call.launch.kernel.name = "cublaslt";
  call.start = std::bind_front(multiply, problem);
  // Which types of bias it takes with an FP32 result depends on its version and on the factors.
  if (problem.options.f32_output && problem.options.bias) list.push_back(steps::add_bias(problem));
  return list;
}

template <bool Copies>
constexpr Family kEither{
    .operation = Copies ? Operation::matmul : Operation::scaled_mm,
    .kernels = [](const Layout&, const Device&) { return std::vector(Copies ? 1 : 0, dequantizer()); },
    .claim = claim,
    .for_each_schedule = for_each_schedule,
    .lay_out = lay_out,
    .cost = cost,
    .most_scratch = [](const Problem& problem) { return claim(problem) != Claim::none ? copy_bytes(problem) : 0; },
    .steps = list_steps};

}  // namespace

extern const Family kFamily = kEither<false>, kPackedFamily = kEither<true>;

void use(int device, bool on) {
  if (on) gpu::load_cublaslt(device);
  on ? turned_on |= bit_of(device) : turned_on &= ~bit_of(device);
}

Cublaslt state_on(int device) {
  return (turned_on.load() & bit_of(device)) != 0 ? Cublaslt::weighed : Cublaslt::if_forced;
}

bool is_installed(int device) {
  try {
    gpu::load_cublaslt(device);
    return true;
  } catch (const Failure& failure) {
    if (failure.status() != BITMILL_UNSUPPORTED) throw;
    return false;
  }
}

bool fits(const Problem& problem, const Operands& on) {
  const Options& options = problem.options;
  const Device& device = *problem.device;
  const bool adds_bias = options.bias && !options.f32_output;
  if (!options.finishes() && (!suits_tma(on.y) || (adds_bias && !suits_tma(*on.bias)))) return false;
  if (copies(problem)) return true;
  const ScaledOperands operands = on.scaled(options.a8 == A8::grouped);
  const bitmill_matrix &a = operands.a_scales, &w = operands.w_scales;
  if (operands.has_tensor_scales()) return is_aligned(a) && is_aligned(w);
  if (device.capability != 90 || !is_vector(a)) return false;
  if (!operands.block_scales) return is_vector(w);
  constexpr int64_t kVectorScales = kernels::kVectorBytes / sizeof(float);
  return !adds_bias && a.rows % kVectorScales == 0 && a.col_stride == a.rows && is_aligned(w) && w.col_stride == 1 &&
         w.row_stride == round_up(w.cols, kVectorScales);
}

}  // namespace bitmill::families::cublaslt
