#include "steps/steps.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "families/common.hpp"
#include "steps/params.hpp"

namespace bitmill::steps {
namespace {

using namespace families;  // NOLINT(google-build-using-namespace): a step is written in the same terms as a family
using kernels::kVectorCols;
using kernels::kWarpLanes;

constexpr int64_t kMaxWarps = 32, kMaxGridY = 65535;

kernels::Kernel normalizer(bitmill_dtype dtype) { return typed_kernel<kernels::NormalizeParams>("normalize", dtype); }
kernels::Kernel quantizer(bitmill_dtype dtype, bitmill_dtype codes) {
  return codes == BITMILL_I8 ? typed_kernel<kernels::QuantizeToInt8>("quantize-int8", dtype)
                             : typed_kernel<kernels::QuantizeParams>("quantize", dtype);
}
kernels::Kernel copier() { return kernel_of(kernels::Single<kernels::CopyParams>{}, "copy", kernels::kStepRegisters); }
kernels::Kernel finisher(bitmill_dtype dtype) { return typed_kernel<kernels::FinishParams>("finish", dtype); }
kernels::Kernel gatherer() {
  return kernel_of(kernels::Single<kernels::GatherParams>{}, "gather", kernels::kStepRegisters);
}

// Small blocks can overlap the previous product.
int64_t gather_threads(int64_t tokens, int64_t cols) {
  constexpr int64_t kTinyBlock = 128, kSmallBlock = 256, kLargeBlock = 512;
  if (tokens == 1) return kTinyBlock;  // spreads the token over more SMs
  // A batch has few blocks for each token, and they should still read all of the map ahead.
  const bool is_long = cols > kSmallBlock * kMapUnit * kernels::kPassesAhead;
  return is_long && tokens > kFewTokens ? kLargeBlock : kSmallBlock;
}

Step apply_epilogue(const Problem& problem, bitmill_matrix Operands::*product) {
  constexpr uint32_t kBlockCols = kernels::kFinishThreads * kVectorCols;
  const uint32_t m = narrow(problem.m), n = narrow(problem.layout().n),
                 outputs = n / rows_per_output(problem.options.gate);
  const uint32_t blocks = narrow(std::min<int64_t>(cdiv(outputs, kBlockCols), kMaxGridY));
  const kernels::Launch launch{
      .kernel = finisher(problem.dtype), .grid = {m, blocks, 1}, .block = {kernels::kFinishThreads, 1, 1}};
  return step_of(launch, [=, options = problem.options](const Operands& on) {
    return kernels::FinishParams{matrix_of(on.*product), epilogue_of(options, on), options.activation(), m, n, outputs,
                                 blocks * kBlockCols};
  });
}

}  // namespace

Step normalize(const Problem& problem) {
  const uint32_t m = narrow(problem.m), k = narrow(problem.weight.k());
  const uint32_t warps = narrow(std::min(cdiv(int64_t{k}, kWarpLanes * kVectorCols), kMaxWarps));
  const uint32_t threads = warps * kWarpLanes;
  const kernels::Launch launch{.kernel = normalizer(problem.dtype),
                               .grid = {m, 1, 1},
                               .block = {threads, 1, 1},
                               .shared_bytes = warps * uint32_t{sizeof(float)}};
  return step_of(launch, [=, options = problem.options](const Operands& on) {
    return kernels::NormalizeParams{matrix_of(on.x), norm_of(options, on), matrix_of(on.y), m, k, threads};
  });
}

// A plan does not know x's strides, so the step holds a launch for either order.
Step copy(const Problem& problem) {
  constexpr uint32_t kTransposedLog2 = 4;  // a sector's tokens
  const uint32_t m = narrow(problem.m), k = narrow(problem.weight.k());
  const auto launch_for = [=, kernel = copier()](uint32_t tokens_log2) {
    const uint32_t block_cols = (kernels::kCopyThreads >> tokens_log2) * kVectorCols;
    const uint32_t blocks = narrow(std::min<int64_t>(cdiv(k, block_cols), kMaxGridY));
    const kernels::Launch launch{
        .kernel = kernel, .grid = {cdiv(m, 1U << tokens_log2), blocks, 1}, .block = {kernels::kCopyThreads, 1, 1}};
    return step_of(launch, [=](const Operands& on) {
      return kernels::CopyParams{matrix_of(on.x), matrix_of(on.y), m, k, tokens_log2, blocks * block_cols};
    });
  };
  const Step by_rows = launch_for(0), by_columns = launch_for(kTransposedLog2);
  return {by_rows.launch, [=](const kernels::Launch& /*usual*/, const Operands& on) {
            const Step& step = on.x.row_stride < on.x.col_stride ? by_columns : by_rows;
            return step.start(step.launch, on);
          }};
}

Step gather(const Problem& problem, bool aligned) {
  static_assert(kMapUnit == kVectorCols);
  const Storage& weight = problem.weight;
  const int64_t m = problem.m, k = weight.k(), threads = gather_threads(m, weight.map_cols());
  const int64_t token_bytes = k * int64_t{sizeof(uint16_t)} + kernels::kVectorBytes;
  const bool staged = aligned && k % kVectorCols == 0 && token_bytes <= problem.device->shared_per_block;
  // Every block that shares a token stages all of it, so more than two do that only until half the SMs have a block.
  const int64_t passes = cdiv(weight.map_cols(), threads * kMapUnit), sms_each = problem.device->sm_count / m;
  const int64_t most_staging = std::max(std::clamp<int64_t>(sms_each, 1, 2), sms_each / 2);
  const int64_t shares = staged ? std::min(most_staging, passes) : passes;
  // A wgmma kernel that overlaps the gathering of long or many tokens finds some SMs full, and crowds its clusters onto
  // the others.
  constexpr int64_t kMostOverlappedBytes = 20 << 10, kMostOverlappedTokens = 128;
  const bool starts_next_early = m <= kFewTokens || (token_bytes <= kMostOverlappedBytes && m <= kMostOverlappedTokens);
  const kernels::Launch launch{.kernel = gatherer(),
                               .grid = {narrow(m), narrow(shares), 1},
                               .block = {narrow(threads), 1, 1},
                               .shared_bytes = narrow(staged ? token_bytes : 0)};
  return step_of(launch, [=](const Operands& on) {
    return kernels::GatherParams{.x = strided<const uint16_t>(on.x),
                                 .map = weight.map(on.packed.data()).data(),
                                 .out = static_cast<uint16_t*>(on.y.data),
                                 .inputs = narrow(k),
                                 .pitch = narrow(weight.map_cols()),
                                 .staged_cols = narrow(staged ? k : 0),
                                 .starts_next_early = starts_next_early,
                                 .threads = narrow(threads),
                                 .pass_cols = narrow(shares * threads * kMapUnit)};
  });
}

Step quantize(const Quantizing& what) {
  const int64_t m = what.m, k = what.k;
  constexpr int64_t kSmallBlockWarps = 2;  // spreads a lone token over several SMs
  constexpr int64_t kWarpCols = int64_t{kWarpLanes} * kernels::kHeldPieces * kernels::kPieceCols;
  const bool one_block = what.kind == ActivationScales::per_token || what.norm;
  const int64_t token_warps = std::max<int64_t>(cdiv(k, kWarpCols), 1);
  const int64_t warps = std::min(token_warps, one_block ? kMaxWarps : kSmallBlockWarps);
  const int64_t blocks = one_block ? 1 : std::min(cdiv(token_warps, warps), kMaxGridY);
  // A GPU starts blocks more slowly than one warp ends them.
  const int64_t tokens = warps == 1 && m > 64 && !what.norm ? 4 : 1;
  const kernels::Launch launch{.kernel = quantizer(what.dtype, what.codes),
                               .grid = {narrow(cdiv(m, tokens)), narrow(blocks), 1},
                               .block = {narrow(warps * kWarpLanes), narrow(tokens), 1},
                               .shared_bytes = narrow(warps * (kernels::kVectorBytes + sizeof(float)))};
  return step_of(launch, [=](const Operands& on) {
    kernels::Rows<uint8_t> codes = rows_along_k<uint8_t>(on.y);
    if (what.form == ActivationForm::values)
      codes = {{codes.data, on.y.row_stride * int64_t{sizeof(uint16_t)}, 1}, codes.count, 0};
    return kernels::QuantizeParams{
        .x = rows_along_k<const uint16_t>(on.x),
        .codes = codes,
        .scales = strided<float>(on.x_scales),
        .gamma = what.norm ? rows_along_k<const uint16_t>(*on.gamma) : kernels::Rows<const uint16_t>{},
        .one_over_k = 1.0F / static_cast<float>(std::max<int64_t>(k, 1)),
        .epsilon = on.epsilon,
        .k = narrow(k),
        .threads = narrow(warps * kWarpLanes),
        .tokens = narrow(tokens),
        .pass_cols = narrow(blocks * warps * kWarpCols),
        .kind = what.kind,
        .form = what.form};
  });
}

Step finish(const Problem& problem) {
  Problem unbiased = problem;
  unbiased.options.bias = false;
  return apply_epilogue(unbiased, &Operands::x);
}

Step add_bias(const Problem& problem) { return apply_epilogue(problem, &Operands::y); }

std::vector<kernels::Kernel> all_kernels() {
  std::vector list = {gatherer(), copier()};
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
    list.insert(list.end(),
                {normalizer(dtype), quantizer(dtype, BITMILL_E4M3), quantizer(dtype, BITMILL_I8), finisher(dtype)});
  }
  return list;
}

}  // namespace bitmill::steps
