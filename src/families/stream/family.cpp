// The stream family: mma.sync on a packed weight, for few tokens and for GPUs with no wgmma. kernel.cuh has a picture.
#include <algorithm>
#include <bit>
#include <utility>

#include "families/stream/cost.hpp"
#include "families/stream/schedules.hpp"

namespace bitmill::families::stream {
namespace {

// The grid's z dimension ends here, so more tokens than this take several launches.
constexpr int64_t kMaxTokensPerLaunch = 65535 * int64_t{kernels::kTokenTile};

std::vector<int> list_kernels(const Layout& layout) {
  const int decoder = kernels::decoder_index(layout);
  std::vector<int> list;
  for (const kernels::Activations dtype : kDtypes) {
    for (int shape = 0; shape < std::ssize(kernels::kWarpShapes); ++shape) {
      list.push_back(kernels::stream_kernel_index(decoder, shape, dtype));
      if (kernels::is_fusable(list.back())) list.push_back(kernels::fused_index(list.back()));
    }
    for (int shape = 0; shape < std::ssize(kernels::kInvariantShapes); ++shape) {
      list.push_back(kernels::invariant_kernel_index(decoder, shape, dtype));
    }
    list.push_back(kernels::sum_parts_index(dtype));
  }
  return list;
}

Claim claim(const Problem& problem) { return problem.options.forced.tile == 1 ? Claim::none : Claim::meant; }

Cost cost(const Problem& problem, const Candidate& candidate) {
  static constexpr Coefficients kUsual;
  const bool is_batch = problem.m > kFewTokens && !problem.device->has_warpgroups;
  return predict(problem, candidate, is_batch ? kBatchCoefficients : kUsual);
}

// A fused norm's lists of squares follow the plain kernel's shared memory. Returns their end.
uint32_t lay_out_squares(const Problem& problem, const Candidate& candidate, kernels::SquaresPlan& squares) {
  const uint32_t list_bytes = candidate.schedule.tokens * sizeof(float);
  const uint32_t cluster = candidate.schedule.k_blocks;
  squares.outbox = lay_out_shared(problem, candidate.schedule, candidate.geometry).bytes;
  squares.inbox = squares.outbox + (cluster > 1 ? list_bytes : 0);
  squares.shares = squares.inbox + cluster * list_bytes;
  squares.tokens_log2 = std::bit_width(narrow(std::min<int64_t>(problem.m, kernels::kTokenTile) - 1));
  return squares.shares + candidate.geometry.threads / kernels::kWarpLanes * list_bytes;
}

Fusable fusable(const Problem& problem, const Candidate& candidate) {
  const Geometry& geometry = candidate.geometry;
  if (!kernels::is_fusable(geometry.kernel) || geometry.scratch_bytes > 0 || problem.m > kMaxTokensPerLaunch) return {};
  kernels::SquaresPlan squares{};
  const bool has_room = lay_out_squares(problem, candidate, squares) <= narrow(problem.device->shared_per_block);
  return {.norm = problem.dtype == BITMILL_BF16 && problem.gamma_aligned && has_room, .finish = true};
}

// The launch for the tokens from `first_token` on, up to the limit above.
class StreamLaunch {
 public:
  StreamLaunch(const Problem& problem, const Candidate& candidate, int64_t first_token)
      : problem_(problem),
        schedule_(candidate.schedule),
        geometry_(candidate.geometry),
        first_token_(first_token),
        tokens_(std::min(problem.m - first_token, kMaxTokensPerLaunch)),
        shared_(lay_out_shared(problem, schedule_, geometry_).plan) {
    if (problem.options.norm) {
      geometry_.shared_bytes = std::max(geometry_.shared_bytes, lay_out_squares(problem, candidate, squares_));
    }
    if (problem.options.has_fusions()) geometry_.kernel = kernels::fused_index(geometry_.kernel);
  }

  kernels::Launch operator()(const Operands& on) const {
    const Layout& layout = problem_.layout();
    kernels::Launch launch;
    launch.kernel = geometry_.kernel;
    launch.grid = {narrow(geometry_.row_blocks), narrow(schedule_.k_blocks), narrow(cdiv(tokens_, schedule_.tokens))};
    if (kernels::interleaves_tokens(schedule_.warp_rows, layout.format.zeros, tokens_)) {
      launch.grid[0] *= std::exchange(launch.grid[2], 1);
    }
    launch.block = {kernels::kWarpLanes, narrow(schedule_.k_split), narrow(schedule_.rows / schedule_.warp_rows)};
    launch.cluster_y = cluster();
    launch.shared_bytes = geometry_.shared_bytes;
    launch.weight = on.packed;
    launch.weight_bytes = layout.bytes;

    kernels::StreamParams params = inputs(on);
    geometry_.scratch_bytes > 0 ? write_partials(params, on) : write_y(params, on);
    const Options& options = problem_.options;
    if (options.has_fusions()) {
      launch.params = kernels::FusedStreamParams{params, norm_of(options, on), squares_, finish_of(options, on)};
    } else if (sums_as_wgmma(problem_)) {
      const auto split = kernels::KSplit::of(layout.k_tiles, schedule_.k_blocks);
      launch.params = kernels::InvariantStreamParams{params, split, scale_use(problem_)};
    } else {
      launch.params = params;
    }
    return launch;
  }

  // What must follow a launch that leaves partials in the scratch.
  [[nodiscard]] kernels::Launch reduction(const Operands& on) const {
    kernels::StreamParams params = inputs(on);
    params.parts = static_cast<const float*>(on.workspace);
    write_y(params, on);
    return {.kernel = kernels::sum_parts_index(activations_of(problem_.dtype)),
            .grid = {cdiv(params.m * params.n, kernels::kSumPartsThreads), 1, 1},
            .block = {kernels::kSumPartsThreads, 1, 1},
            .params = params};
  }

 private:
  [[nodiscard]] uint32_t cluster() const { return problem_.device->has_clusters() ? schedule_.k_blocks : 1; }

  [[nodiscard]] kernels::StreamParams inputs(const Operands& on) const {
    const Layout& layout = problem_.layout();
    kernels::StreamParams params{};
    params.m = narrow(tokens_);
    params.n = narrow(layout.n);
    params.group = narrow(layout.group);
    params.weight = weight_params(layout, on.packed);
    params.factors = reinterpret_cast<const RowFactor*>(on.packed + layout.row_data_offset);
    params.k_warps = schedule_.k_split;
    params.row_warps = schedule_.rows / schedule_.warp_rows;
    params.k_blocks_log2 = std::countr_zero(narrow(schedule_.k_blocks));
    params.cluster_log2 = std::countr_zero(cluster());
    params.window_tiles = geometry_.x_steps * schedule_.k_split;
    params.shared = shared_;
    params.x = static_cast<const uint16_t*>(on.x.data) + first_token_ * on.x.row_stride;
    params.x_row_stride = on.x.row_stride;
    params.x_col_stride = on.x.col_stride;
    params.aligned_cols = rows_along_k<const uint16_t>(on.x).aligned_cols;
    return params;
  }

  void write_y(kernels::StreamParams& params, const Operands& on) const {
    const kernels::Rows<uint16_t> y = rows_along_k<uint16_t>(on.y);
    params.y_row_bytes = y.row_stride * int64_t{sizeof(uint16_t)};
    params.y_col_bytes = y.col_stride * int64_t{sizeof(uint16_t)};
    params.y = static_cast<std::byte*>(on.y.data) + first_token_ * params.y_row_bytes;
    params.vector_cols = y.aligned_cols;
    if (on.bias == nullptr) return;
    params.bias = static_cast<const uint16_t*>(on.bias->data);
    params.bias_stride = on.bias->col_stride;
  }

  static void write_partials(kernels::StreamParams& params, const Operands& on) {
    params.y = static_cast<std::byte*>(on.workspace);
    params.y_col_bytes = sizeof(float);
    params.y_row_bytes = params.n * params.y_col_bytes;
    params.y_part_bytes = narrow(params.m * params.y_row_bytes);
    params.vector_cols = params.y_row_bytes % kernels::kVectorBytes == 0 ? params.n - params.n % kernels::kVectorCols : 0;
  }

  Problem problem_;
  Schedule schedule_;
  Geometry geometry_;
  int64_t first_token_, tokens_;
  kernels::SharedPlan shared_;
  kernels::SquaresPlan squares_{};
};

std::vector<Launcher> launchers(const Problem& problem, const Candidate& candidate) {
  const bool reduces = candidate.schedule.k_blocks > 1 && !problem.device->has_clusters();
  Candidate own = candidate;
  if (!reduces) own.geometry.scratch_bytes = 0;  // any that it asks for is its remainder's
  std::vector<Launcher> list;
  for (int64_t token = 0; token < problem.m; token += kMaxTokensPerLaunch) {
    const StreamLaunch launch(problem, own, token);
    list.push_back(launcher(launch));
    if (reduces) list.push_back(launcher([launch](const Operands& on) { return launch.reduction(on); }));
  }
  return list;
}

}  // namespace

extern const Family kFamily{.operation = Operation::matmul,
                            .can_overlap = true,
                            .learned = true,
                            .kernels = list_kernels,
                            .kernel_name = kernels::kernel_name,
                            .claim = claim,
                            .for_each_schedule = for_each_schedule,
                            .lay_out = lay_out,
                            .cost = cost,
                            .most_scratch = most_scratch,
                            .fusable = fusable,
                            .launchers = launchers};

}  // namespace bitmill::families::stream

bool bitmill::plan::wants_one_launch(const Problem& problem) {
  return problem.options.has_fusions() && problem.m <= kFewTokens &&
         !kernels::kDecoders[kernels::decoder_index(problem.layout())].is_heavy();
}
