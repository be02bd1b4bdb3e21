// The 8-bit families on mma.sync. One runs every scaled_mm on every GPU, and one INT8 activations on a packed weight.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "families/w8a8_mma/cost.hpp"

namespace bitmill::families::w8a8_mma {
namespace {

using kernels::W8a8MmaShape;
using kernels::W8a8MmaSpec;

// The values that the planner tries. A caller may force others.
constexpr std::array kKSplits = {1, 2, 4, 8, 16};
constexpr std::array kPrefetches = {1, 2, 3};
constexpr int64_t kMaxBlocks = (int64_t{1} << 31) - 1;

kernels::Kernel kernel_for(const W8a8MmaSpec& spec) {
  const W8a8MmaShape& shape = spec.shape;
  return kernel_of(spec, text("mma/", spec.weights.name(), '/', shape.rows, 'x', shape.tokens), shape.registers);
}

template <bool Packed>
std::vector<kernels::Kernel> list_kernels(const Layout& layout, const Device& /*device*/) {
  std::vector<kernels::Kernel> list;
  for (const W8a8MmaSpec& spec : kernels::kSpecs<W8a8MmaSpec>) {
    if (Packed ? spec.weights == kernels::packed_byte_weights(layout, true) : !spec.weights.is_packed()) {
      list.push_back(kernel_for(spec));
    }
  }
  return list;
}

Claim claim(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.tile == 1) return Claim::none;
  if (problem.operation == Operation::scaled_mm) return Claim::meant;
  if (!problem.options.has_integers() || (problem.device->has_wgmma && forced.tile != 0)) return Claim::none;
  if (forced.fp8 == 1) return Claim::sole;
  return forced.fp8 == kFree && problem.m > kFewTokens ? Claim::weighed : Claim::none;
}

int64_t k_steps(const Problem& problem) { return cdiv(problem.layout().k, kernels::kStageCols); }

std::string list_shapes(const Problem& problem) {
  std::string shapes;
  for (const W8a8MmaShape& shape : shapes_of(problem)) {
    shapes += text(shapes.empty() ? "" : ", ", shape.rows, " by ", shape.tokens);
  }
  return shapes;
}

// Leaves out free choices that only add idle warps or empty stages.
bool is_pointless(const Problem& problem, const Schedule& schedule) {
  const Schedule& forced = problem.options.forced;
  const int64_t steps = std::max<int64_t>(k_steps(problem), 1);
  return (forced.k_split == kFree && schedule.k_split >= 2 * steps) ||
         (forced.prefetch == kFree && schedule.prefetch > cdiv(steps, schedule.k_split));
}

void for_each_schedule(const Problem& problem, Search /*search*/, Checks& checks, const Weigh& weigh) {
  const Schedule& forced = problem.options.forced;
  const auto is_asked_for = [&](const W8a8MmaShape& shape) { return agrees(shape, forced); };
  if ((problem.quantizes() && lacks_byte_route(checks, problem)) ||
      checks.fail(
          forced.warp_rows != kFree || forced.window != kFree || forced.resident != kFree || forced.k_blocks > 1 ||
              forced.prefetch == 0,
          "the portable 8-bit kernel has tokens, rows, k_split, k_blocks=1 and a prefetch of 1 or more; use those") ||
      checks.fail(std::ranges::none_of(shapes_of(problem), is_asked_for),
                  "no portable kernel has those rows by tokens; use one of ", [&] { return list_shapes(problem); })) {
    return;
  }
  for (const W8a8MmaShape& shape : shapes_of(problem)) {
    for (const int k_split : choices(forced.k_split, kKSplits)) {
      for (const int prefetch : choices(forced.prefetch, kPrefetches)) {
        const Schedule schedule{.tile = 0,
                                .tokens = shape.tokens,
                                .rows = shape.rows,
                                .k_split = k_split,
                                .k_blocks = 1,
                                .prefetch = prefetch,
                                .fp8 = problem.quantizes() ? 1 : kFree};
        if (is_asked_for(shape) && !is_pointless(problem, schedule)) weigh(schedule);
      }
    }
  }
}

uint32_t barrier_bytes(const Schedule& schedule, const Geometry& geometry) {
  return round_up(schedule.k_split * geometry.stages * kernels::kBarrierBytes, kernels::kSharedLine);
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  const Device& device = *problem.device;
  const W8a8MmaSpec spec = spec_of(problem, schedule);
  const W8a8MmaShape& shape = spec.shape;
  const int warps = schedule.k_split * shape.team_warps();
  const int sm_warps = kRegistersPerLane / round_up(shape.registers, 8) * kSchedulers;
  const int most_teams = shape.team_warps() == 1 ? sm_warps : 1;
  geometry.threads = warps * kernels::kWarpLanes;
  geometry.row_blocks = cdiv(problem.layout().n, shape.rows);
  geometry.token_blocks = cdiv(problem.m, shape.tokens);
  geometry.blocks = geometry.row_blocks * geometry.token_blocks;
  geometry.steps = static_cast<int>(cdiv(k_steps(problem), schedule.k_split));
  geometry.stages = schedule.prefetch + 1;
  geometry.stage_bytes = spec.stage_bytes();
  // A team leaves its partials in its ring.
  const uint32_t ring =
      std::max<uint32_t>(geometry.stages * geometry.stage_bytes, shape.rows * shape.tokens * sizeof(float));
  geometry.shared_bytes = barrier_bytes(schedule, geometry) + schedule.k_split * ring;
  if (checks.fail(schedule.k_split > most_teams, "the kernel with rows=", shape.rows, " and tokens=", shape.tokens,
                  " allows a k_split of ", most_teams, "; lower it") ||
      checks.fail(geometry.blocks > kMaxBlocks, "y would take over ", kMaxBlocks, " blocks; split the product") ||
      lacks_shared_memory(checks, device, geometry.shared_bytes, "prefetch or k_split")) {
    return false;
  }
  geometry.blocks_per_sm =
      std::min({device.blocks_per_sm, sm_warps / warps, blocks_in_shared_memory(device, geometry.shared_bytes)});
  return true;
}

std::vector<Step> steps(const Problem& problem, const Candidate& candidate) {
  constexpr uint32_t kRasterGroup = 16;
  const Layout& layout = problem.layout();
  const Schedule& schedule = candidate.schedule;
  const Geometry& geometry = candidate.geometry;
  const uint32_t teams = narrow(schedule.k_split), blocks = narrow(geometry.blocks);
  kernels::W8a8MmaParams fixed{};
  fixed.grid = {narrow(problem.m),
                narrow(layout.n),
                narrow(schedule.rows),
                narrow(schedule.tokens),
                narrow(geometry.row_blocks),
                narrow(geometry.token_blocks),
                blocks,
                0,
                std::min(kRasterGroup, narrow(geometry.token_blocks)),
                blocks};
  fixed.k = problem.quantizes() ? round_up(layout.k, kernels::kVectorBytes) : layout.k;  // the quantizer reorders 16
  fixed.steps = k_steps(problem);
  fixed.teams = teams;
  fixed.slots = geometry.stages;
  fixed.rings = barrier_bytes(schedule, geometry);
  fixed.block_scales = problem.options.a8 == A8::grouped;
  fixed.f16_output = problem.dtype == BITMILL_F16;
  const kernels::Launch launch{.kernel = kernel_for(spec_of(problem, schedule)),
                               .grid = {blocks, 1, 1},
                               .block = {geometry.threads / teams, teams, 1},
                               .shared_bytes = geometry.shared_bytes};
  return {step_of(launch, [fixed, problem](const Operands& on) {
    kernels::W8a8MmaParams params = fixed;
    params.overlaps = on.overlaps;
    params.w = rows_along_k<const uint8_t>(on.w);
    params.a = rows_along_k<const uint8_t>(on.x);
    params.w_scales = strided<const float>(on.w_scales);
    params.a_scales = strided<const float>(on.x_scales);
    params.epilogue = epilogue_of(problem.options, on);
    params.zeros = zero_points_of(on);
    if (problem.quantizes()) {
      params.w.count = fixed.grid.n;
      params.weight = weight_params(problem.layout(), on);
      params.bytes = kernels::byte_params(problem.layout(), on.packed.data());
    }
    return params;
  })};
}

template <bool Packed>
constexpr Family kEither{
    .operation = Packed ? Operation::matmul : Operation::scaled_mm,
    .can_overlap = !Packed,
    .takes_codes = true,
    .learned = !Packed,
    .kernels = list_kernels<Packed>,
    .claim = claim,
    .for_each_schedule = for_each_schedule,
    .lay_out = lay_out,
    .cost = [](const Problem& problem, const Candidate& candidate) { return predict(problem, candidate, {}); },
    .steps = steps};

}  // namespace

extern const Family kFamily = kEither<false>, kPackedFamily = kEither<true>;

}  // namespace bitmill::families::w8a8_mma
