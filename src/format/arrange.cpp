#include "format/arrange.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace bitmill {
namespace {

constexpr int64_t kFastGroup = 32;  // groups that are no multiple of it take slower decoders

using Runs = std::vector<int64_t>;  // how many inputs each label has

// The last run needs no padding.
int64_t stored_cols(const Runs& runs, int64_t group) {
  int64_t cols = runs.back();
  for (const int64_t run : std::span(runs).first(runs.size() - 1)) cols += round_up(run, group);
  return cols;
}

// The bytes that one panel would take.
int64_t stored_bytes(Format format, const Runs& runs, int64_t group) {
  const int64_t cols = stored_cols(runs, group);
  return cols * kPanelRows * code_bits(format.codes) / 8 +
         cdiv(cols, group) * make_layout(format, 1, 1).scale_block_bytes;
}

int64_t choose_group(const Format& format, const Runs& runs, bool in_order) {
  if (scale_bytes(format.scales) == 1) return format.group;  // such formats fix it
  int64_t common = format.group;
  for (const int64_t run : std::span(runs).first(runs.size() - 1)) common = std::gcd(common, run);
  // Some more scales cost less than gathering x.
  if (in_order && (common == format.group || common % kFastGroup == 0)) return common;

  std::vector<int64_t> sizes;
  if (format.group != 0) sizes.push_back(format.group);
  for (int64_t size = kBlockSide; size >= kMinGroup; size /= 2) {
    if (format.group == 0 || size < format.group) sizes.push_back(size);
  }
  return std::ranges::min(sizes, {}, [&](int64_t size) {
    const int64_t bytes = stored_bytes(format, runs, size);
    return size % kFastGroup == 0 ? bytes : bytes + bytes / 4;
  });
}

}  // namespace

Arrangement arrange(Format format, int64_t n, std::span<const int32_t> labels) {
  if (format.is_dense()) return {make_storage(format, n, std::ssize(labels), 0)};
  const bool in_order = std::ranges::is_sorted(labels);
  std::vector<int32_t> counts(std::ranges::max(labels) + 1);
  for (const int32_t label : labels) ++counts[label];
  Runs runs;
  std::ranges::copy_if(counts, std::back_inserter(runs), [](int32_t count) { return count != 0; });

  format.group = static_cast<int32_t>(choose_group(format, runs, in_order));
  const int64_t k = std::ssize(labels);
  int64_t cols = stored_cols(runs, format.group);
  if (in_order && cols == k) return {make_storage(format, n, k, 0)};
  // It shares its routes with a plain weight of as many columns, which is tuned for the same kernels only if aligned.
  cols = std::min(round_up(cols, kMapUnit), round_up(cols, format.group));
  Arrangement result{make_storage(format, n, k, cols), std::vector<int32_t>(cols, kPadding)};
  // A counting sort, since comparing the inputs would take the host longer than a GPU needs for all the codes.
  std::vector<int64_t> next(counts.size());
  for (size_t label = 1; label < counts.size(); ++label) {
    next[label] = next[label - 1] + round_up(int64_t{counts[label - 1]}, format.group);
  }
  for (int32_t input = 0; input < k; ++input) result.map[next[labels[input]]++] = input;
  return result;
}

}  // namespace bitmill
