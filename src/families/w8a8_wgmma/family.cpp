// The W8A8 wgmma families: Hopper's FP8 tensor cores on scaled_mm's tensors, or on a packed weight and quantized x.
// kernel.cuh has a picture.
#include <utility>

#include "families/pipeline.hpp"
#include "families/w8a8_wgmma/cost.hpp"

namespace bitmill::families::w8a8_wgmma {
namespace {

using kernels::kScaledTileKinds;
using kernels::Summing;

bool is_packed(const Problem& problem) { return problem.operation == Operation::matmul; }

template <bool Packed>
std::vector<int> list_kernels(const Layout& layout) {
  std::vector<int> list;
  for (int line = kernels::kFirstScaledTileLine; line < kernels::kW8a8Kernels; ++line) {
    const bool serves = layout.format.codes == Codes::e4m3 && kernels::scaled_tile_at(line).packed == Packed;
    if (serves) list.push_back(kernels::kFirstW8a8Kernel + line);
  }
  return list;
}

Claim claim(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.fp8 == 1 || forced.pair == 1) return Claim::sole;
  if (is_packed(problem)) return problem.quantizes() && forced.fp8 == kFree ? Claim::weighed : Claim::none;
  if (forced.tile != kFree) return forced.tile == 1 ? Claim::meant : Claim::none;
  const kernels::ScaledShape& widest = kernels::kScaledShapes.back();
  return forced.k_blocks > 1 || forced.tokens > widest.tokens || forced.rows > widest.rows ? Claim::meant : Claim::weighed;
}

// With block scales, the tokens become wgmma's A operand, so that a lane needs only two tokens' scales.
bool may_swap(const Problem& problem) { return problem.options.fp8 == Fp8::grouped && !is_packed(problem); }

// That kernel is the faster, and takes all the tokens per block that it can.
bool swaps(const Problem& problem, const Schedule& schedule) {
  return may_swap(problem) && schedule.tokens % kernels::kWarpgroupRows == 0;
}

Schedule swapped(Schedule schedule, bool swap_ab) {
  if (swap_ab) std::swap(schedule.tokens, schedule.rows);
  return schedule;
}

// The kind of kernel that serves the problem in this shape, or the end of the list.
size_t find_kind(const Problem& problem, bool swap_ab, int shape) {
  const auto find = [&](Summing summing) -> size_t {
    const auto serves = [&](const kernels::ScaledTileKind& kind) {
      return kind.summing == summing && kind.packed == is_packed(problem) && shape >= kind.first_shape &&
             shape < kind.first_shape + kind.shapes;
    };
    return std::ranges::find_if(kScaledTileKinds, serves) - kScaledTileKinds.begin();
  };
  if (problem.options.fp8 == Fp8::grouped) return find(swap_ab ? Summing::blocks : Summing::groups);
  const size_t fast = problem.options.fp8 == Fp8::fast ? find(Summing::fast) : kScaledTileKinds.size();
  return fast < kScaledTileKinds.size() ? fast : find(Summing::rows);
}

Pipeline pipeline_of(const Problem& problem, bool swap_ab) {
  const Layout& layout = problem.layout();
  int first = 0, end = kernels::kTileShapes.size();
  while (find_kind(problem, swap_ab, first) == kScaledTileKinds.size()) ++first;
  while (find_kind(problem, swap_ab, end - 1) == kScaledTileKinds.size()) --end;
  return {.device = problem.device,
          .m = swap_ab ? layout.n : problem.m,
          .n = swap_ab ? problem.m : layout.n,
          .k_tiles = cdiv(layout.k, kernels::kStageCols),
          .feeds_tma = problem.feeds_tma(),
          .shapes = std::span(kernels::kTileShapes).subspan(first, end - first),
          .token_bytes = kernels::kStageCols,
          .panel_bytes = kPanelRows * kernels::kStageCols,
          .other_bytes = static_cast<int>(kernels::stage_scale_bytes(is_packed(problem))),
          .swap_ab = swap_ab,
          .is_w8a8 = true,
.size_hint = may_swap(problem) ? ". With block scales, tokens goes up to 112 by 16, or is 128 or 192" : ""};
}

bool is_refused(const Problem& problem, Checks& checks) {
  const Schedule& forced = problem.options.forced;
  const Layout& layout = problem.layout();
  if (!is_packed(problem)) {
    return checks.fail(forced.fp8 == 1, "fp8=1 is for matmul with FP8 activations; leave it out") ||
           checks.fail(forced.tile == 0, "only tile kernels have pair=1; leave one out");
  }
  return checks.fail(!problem.quantizes() || forced.tile == 0 || forced.fp8 == 0,
                     "fp8=1 and pair=1 are for FP8 activations, with tile=1 and fp8=1; leave them out") ||
         checks.fail(layout.groups > 1 && layout.group % kBlockSide != 0,
                     "FP8 tensor cores need a weight whose groups are multiples of 128; use fp8=0") ||
         checks.fail(forced.is_open() && problem.m <= kernels::kTileShapes.front().tokens,
                     "there are few tokens; use fp8=0");
}

void for_each_schedule(const Problem& problem, Checks& checks, const Weigh& weigh) {
  if (is_refused(problem, checks)) return;
  for (const bool swap_ab : {true, false}) {
    if (swap_ab && !may_swap(problem)) continue;
    pipeline_of(problem, swap_ab).for_each_schedule(swapped(problem.options.forced, swap_ab), [&](const Schedule& own) {
      Schedule schedule = swapped(own, swap_ab);
      schedule.fp8 = is_packed(problem) ? 1 : 0;
      if (swaps(problem, schedule) == swap_ab) weigh(schedule);
    });
  }
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  const bool swap_ab = swaps(problem, schedule);
  const Pipeline pipeline = pipeline_of(problem, swap_ab);
  if (!pipeline.lay_out(swapped(schedule, swap_ab), geometry, checks)) return false;
  const int shape = pipeline.shape_index(swapped(schedule, swap_ab));
  const size_t kind = find_kind(problem, swap_ab, shape);
  geometry.kernel = kernels::kFirstW8a8Kernel +
                    kernels::scaled_tile_line(kind, shape - kScaledTileKinds[kind].first_shape, problem.dtype == BITMILL_F16);
  return true;
}

Cost cost(const Problem& problem, const Candidate& candidate) { return predict(problem, candidate, {}); }

std::vector<Launcher> launchers(const Problem& problem, const Candidate& candidate) {
  const bool swap_ab = candidate.geometry.swap_ab;
  const kernels::TileWork work = pipeline_of(problem, swap_ab).work(swapped(candidate.schedule, swap_ab), candidate.geometry);
  const uint32_t short_tile = has_short_tile(candidate) ? problem.m % candidate.schedule.tokens : 0;
  return {launcher([=, geometry = candidate.geometry](const Operands& on) {
    kernels::Launch launch = launch_of(geometry, work);
    auto& params = launch.params.emplace<kernels::ScaledTileParams>();
    params.work = with_output(work, on);
    std::ranges::fill(params.maps, tensor_map(swap_ab ? on.w : on.x, 1, work.tokens >> work.pair));
    params.short_box = short_tile;
    if (short_tile != 0) params.maps[2] = tensor_map(on.x, 1, short_tile);
    params.a_scales = strided<const float>(on.x_scales);
    if (is_packed(problem)) {
      launch.weight = on.packed;
      launch.weight_bytes = problem.layout().bytes;
      params.weight = weight_params(problem.layout(), on.packed);
    } else {
      params.maps[1] = tensor_map(swap_ab ? on.x : on.w, 1, work.rows);
      params.w_scales = strided<const float>(on.w_scales);
    }
    return launch;
  })};
}

// No kernel on a packed weight is among the network's timings, and what holds for scaled_mm's does not carry over.
template <bool Packed>
constexpr Family kEither{.operation = Packed ? Operation::matmul : Operation::scaled_mm,
                         .persistent = true,
                         .takes_codes = true,
                         .learned = !Packed,
                         .kernels = list_kernels<Packed>,
                         .kernel_name = kernels::kernel_name,
                         .claim = claim,
                         .for_each_schedule = for_each_schedule,
                         .lay_out = lay_out,
                         .cost = cost,
                         .launchers = launchers};

}  // namespace

extern const Family kFamily = kEither<false>, kPackedFamily = kEither<true>;

}  // namespace bitmill::families::w8a8_wgmma
