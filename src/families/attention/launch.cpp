#include "families/attention/launch.hpp"

#include <bit>
#include <vector>

#include "base/matrix.hpp"
#include "families/attention/specs.hpp"
#include "families/common.hpp"

namespace bitmill::families::attention {
namespace {

using kernels::AttentionSpec;

kernels::Kernel kernel_for(const AttentionSpec& spec) {
  return kernel_of(spec, text("attention/", spec.head_size, "/", name_of(spec.activations)), spec.registers());
}

kernels::Strided<const uint8_t> bytes_of(const bitmill_matrix* matrix) {
  if (matrix == nullptr) return {};
  const kernels::Strided<const uint8_t> view = strided<const uint8_t>(*matrix);
  return {view.data, view.row_stride * dtype_bytes(matrix->dtype), view.col_stride * dtype_bytes(matrix->dtype)};
}

kernels::AnyFloats floats_of(const bitmill_matrix* matrix) {
  return {bytes_of(matrix), matrix != nullptr && matrix->dtype == BITMILL_F32};
}

kernels::AnyIndices indices_of(const bitmill_matrix* list) {
  return {bytes_of(list), list != nullptr && list->dtype == BITMILL_I64};
}

kernels::CachePages pages_of(const bitmill_pages& pages, int64_t bytes) {
  return {static_cast<uint8_t*>(pages.data), pages.page_stride * bytes, pages.token_stride * bytes,
          pages.head_stride * bytes};
}

const float* scale_of(const bitmill_matrix* scale) {
  return scale == nullptr ? nullptr : static_cast<const float*>(scale->data);
}

// The most tokens that a sequence can have to read.
int64_t most_tokens(const AttentionCall& call) {
  return call.options.window > 0 ? std::min(call.options.window, call.capacity()) : call.capacity();
}

// The blocks that share a head of a sequence: the fewest that any takes, and the size of the cluster.
struct Splits {
  uint32_t least, most;
};

// The lengths stay on the device. So short sequences must fill the GPU between them, and a long one among them must
// find spare blocks. A spare one that exits at once still takes time to launch, and more so in a cluster of over 8.
Splits choose_splits(const AttentionCall& call, const Device& device, int64_t clusters) {
  const auto power = [&](int64_t count) {
    return std::bit_floor(narrow(std::clamp<int64_t>(count, 1, device.has_clusters() ? device.max_cluster : 1)));
  };
  if (call.options.splits > 0) return {power(call.options.splits), power(call.options.splits)};
  const auto needed = [&](int64_t tokens) { return std::bit_ceil(narrow(cdiv(most_tokens(call), tokens))); };
  constexpr int64_t kMostSpare = 8, kLaunchedPerSm = 8;
  const bool is_wide = call.group() > kernels::kBlockQueries / 2;  // its partials take twice as long to merge
  const uint32_t even = std::min(power((is_wide ? 1 : 2) * device.sm_count / clusters),
                                 needed(int64_t{kernels::kCacheTile} * kernels::kAttentionWarps));
  const uint32_t spare =
      std::min(power(std::min(kLaunchedPerSm * device.sm_count / clusters, kMostSpare)), needed(kernels::kSplitTokens));
  return {std::max(even, spare / (is_wide ? 4 : 2)), std::max(even, spare)};
}

kernels::AttentionParams params_of(const AttentionCall& call) {
  const bitmill_cache& cache = call.cache;
  const bitmill_attention_options& options = call.options;
  return {.qkv = strided<const uint16_t>(call.qkv),
          .y = strided<uint16_t>(call.y),
          .keys = pages_of(cache.keys, dtype_bytes(cache.dtype)),
          .values = pages_of(cache.values, dtype_bytes(cache.dtype)),
          .table = cache.table != nullptr ? strided<const int32_t>(*cache.table) : kernels::Strided<const int32_t>{},
          .lengths = indices_of(&call.lengths),
          .positions = indices_of(options.positions),
          .starts = indices_of(options.starts),
          .slots = indices_of(options.slots),
          .q_gamma = floats_of(options.q_gamma),
          .k_gamma = floats_of(options.k_gamma),
          .cos = floats_of(options.cos),
          .sin = floats_of(options.sin),
          .sinks = floats_of(options.sinks),
          .key_scale = scale_of(cache.key_scale),
          .value_scale = scale_of(cache.value_scale),
          .scale = static_cast<float>(options.scale),
          .soft_cap = static_cast<float>(options.soft_cap),
          .epsilon = static_cast<float>(options.norm_epsilon),
          .heads = narrow(cache.heads),
          .group = narrow(call.group()),
          .group_blocks = narrow(cdiv(call.group(), kernels::kBlockQueries)),
          .pages = narrow(cache.pages),
          .page_tiles = narrow(cdiv(cache.page_tokens, kernels::kCacheTile)),
          .capacity = narrow(call.capacity()),
          .window = narrow(most_tokens(call)),
          .turned = narrow(options.cos != nullptr ? options.cos->cols : 0),
          .rope_rows = narrow(options.cos != nullptr ? options.cos->rows : 1),
          .least_splits_log2 = 0,
          .most_splits_log2 = 0,
          .stages = 0,
          .is_fp8 = cache.dtype == BITMILL_E4M3,
          .interleaved = options.interleaved != 0,
          .reads_early = options.reads_early != 0};
}

// What the kernel may read before the previous one has ended.
std::vector<bitmill_matrix> settled_by(const AttentionCall& call) {
  const bitmill_attention_options& options = call.options;
  if (options.reads_early == 0) return {};
  std::vector list = {call.lengths, span_of(call.cache, call.cache.keys), span_of(call.cache, call.cache.values)};
  for (const bitmill_matrix* each : {call.cache.table, options.positions, options.starts, options.slots, options.cos,
                                     options.sin, options.q_gamma, options.k_gamma}) {
    if (each != nullptr) list.push_back(*each);
  }
  return list;
}

}  // namespace

void launch(const AttentionCall& call) {
  const int index = call.cache.device;
  const Device& device = gpu::describe(index);
  const kernels::Kernel kernel = kernel_for({narrow(call.cache.head_size), activations_of(call.qkv.dtype)});
  gpu::prepare(index, kernel);
  kernels::AttentionParams params = params_of(call);
  const uint32_t blocks = params.heads * params.group_blocks;
  const auto [least_splits, splits] = choose_splits(call, device, blocks * call.qkv.rows);
  params.least_splits_log2 = std::countr_zero(least_splits);
  params.most_splits_log2 = std::countr_zero(splits);

  const kernels::AttentionShared shared{narrow(call.cache.head_size)};
  const uint32_t units = std::min(params.group, kernels::kBlockQueries) * shared.chunks();
  const uint32_t received = narrow(round_up(units, splits)) * kernels::kPartialBytes;
  const auto bytes_with = [&](uint32_t stages) { return shared.ring(kernels::kAttentionWarps, stages) + received; };
  const bool is_one_pass = params.window <= least_splits * kernels::kAttentionWarps * kernels::kCacheTile;
  params.stages = is_one_pass || bytes_with(2) > narrow(device.shared_per_block) ? 1 : 2;

  const std::vector<bitmill_matrix> settled = settled_by(call);
  gpu::launch(index,
              {.kernel = kernel,
               .grid = {blocks, splits, narrow(call.qkv.rows)},
               .block = {kernels::kAttentionWarps * kernels::kWarpLanes, 1, 1},
               .cluster_y = splits,
               .shared_bytes = bytes_with(params.stages)},
              {.params = &params,
               .pdl = call.options.no_dependent_launch == 0 && device.has_dependent_launch(),
               .settled = settled},
              call.options.stream);
}

}  // namespace bitmill::families::attention
