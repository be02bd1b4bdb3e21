#include "select/published.hpp"

#include <algorithm>
#include <bit>

#include "base/integers.hpp"

namespace bitmill::select {
namespace {

constexpr int kColumnTile = 16;  // outputs, in rules 3 and 4
constexpr int kFp8Rule = 3;

bool is_48_sm_sm121(const plan::Device& device) { return device.capability == 121 && device.sm_count == 48; }

// As in those engines, a block takes all of K.
plan::Schedule split_among_warps(int k_split, int column_tiles) {
  return {.tile = 0, .rows = column_tiles * kColumnTile, .k_split = k_split, .k_blocks = 1};
}

int fp8_k_split(const plan::Problem& problem) {
  const int64_t windows = problem.layout().k / 64, blocks = cdiv(problem.layout().n, kColumnTile);
  const bool is_large = (blocks >= 1024 && windows >= 80) || (blocks >= 320 && windows >= 128);
  if (is_48_sm_sm121(*problem.device) && problem.m <= 8 && is_large) return 32;
  const int usual = problem.layout().n >= 8192 ? 8 : 16;
  if (windows >= usual) return usual;
  return windows >= 8 ? 8 : 4;
}

// The GPU that takes the 32-way split has 99 KB for a block, which holds those warps' x for only a few tokens. For
// more, two blocks of a cluster have half of the warps each.
plan::Schedule fp8_schedule(const plan::Problem& problem) {
  constexpr int64_t kMostTokensFor32Warps = 4;
  plan::Schedule schedule = split_among_warps(fp8_k_split(problem), 1);
  if (schedule.k_split == 32 && problem.m > kMostTokensFor32Warps) {
    schedule.k_split = 16;
    schedule.k_blocks = 2;
  }
  return schedule;
}

plan::Schedule nvfp4_schedule(const plan::Problem& problem) {
  const int64_t sms = problem.device->sm_count;
  const int64_t windows = std::max<int64_t>(problem.layout().k / 128, 1);
  const int64_t tiles = cdiv(problem.layout().n, kColumnTile), quads = cdiv(tiles, 4);
  const auto at_most = [&](int64_t split) { return static_cast<unsigned>(std::min(split, windows)); };
  const auto narrow = static_cast<int>(at_most(2));
  if (quads >= 4 * sms && (windows < 64 || quads >= 8 * sms)) return split_among_warps(narrow, 4);
  if (tiles >= 4 * sms) return split_among_warps(windows >= 64 ? 8 : narrow, 1);
  return split_among_warps(static_cast<int>(std::bit_floor(at_most(16))), 1);
}

Rule int4_rule(const plan::Problem& problem) {
  const bool has_many_blocks = cdiv(problem.layout().n, 8) >= int64_t{32} * problem.device->sm_count;
  return {5, {.tile = 0, .prefetch = has_many_blocks ? 0 : plan::kFree}, !has_many_blocks};
}

std::optional<Rule> scaled_mm_rule(const plan::Problem& problem) {
  if (problem.device->capability != 90 || problem.options.has_integers()) return std::nullopt;
  if (problem.options.a8 == plan::A8::grouped) return Rule{2, {.tile = 1, .tokens = problem.m % 4 != 0 ? 16 : 128}};
  const int64_t n = problem.layout().n, k = problem.layout().k;
  const bool takes_library = problem.m >= 8192 && ((k >= 4096 && n >= 6144) || (k >= 7168 && n >= 5376));
  return Rule{1, {.cublaslt = takes_library ? 1 : plan::kFree}};
}

}  // namespace

std::optional<Rule> published_rule(const plan::Problem& problem) {
  if (problem.has_experts()) return std::nullopt;
  if (problem.operation == plan::Operation::scaled_mm) return scaled_mm_rule(problem);
  const Format& format = problem.layout().format;
  if (format.codes == Codes::e4m3 && problem.m <= 32) return Rule{kFp8Rule, fp8_schedule(problem)};
  if (problem.m > 16) return std::nullopt;
  if (format.scales == Scales::e4m3) return Rule{4, nvfp4_schedule(problem)};
  if (format.codes == Codes::int4 && format.group == 32) return int4_rule(problem);
  return std::nullopt;
}

bool is_default(const Rule& rule, const plan::Device& device) {
  return rule.number == kFp8Rule && is_48_sm_sm121(device);
}

}  // namespace bitmill::select
