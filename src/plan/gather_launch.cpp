#include "plan/gather_launch.hpp"

#include <algorithm>

#include "kernels/table.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {

static_assert(kMapUnit == kernels::kVectorCols);

kernels::Launch gather_launch(const Storage& storage, const std::byte* packed, const bitmill_matrix& x, void* memory,
                              const Device& device) {
  // Small blocks can wait beside the previous product. But many of them would all crowd onto the few SMs that it
  // leaves idle, so many tokens get blocks of which an SM holds only two.
  constexpr int64_t kSmallBlock = 256, kLargeBlock = 1024, kMostForSmallBlocks = 64;
  const int64_t useful_threads = round_up(cdiv(storage.map_cols(), kMapUnit), kSmallBlock);
  const int64_t threads = x.rows <= kMostForSmallBlocks ? kSmallBlock : std::min(useful_threads, kLargeBlock);
  const kernels::Rows<const uint16_t> rows = rows_along_k<const uint16_t>(x);
  const int64_t token_bytes = x.cols * int64_t{sizeof(uint16_t)} + kernels::kVectorBytes;
  const bool staged = x.rows > 1 && rows.aligned_cols == x.cols && token_bytes <= device.shared_per_block;
  // Every block that shares a token stages all of it, so they do that only until half the SMs have a block.
  const int64_t passes = cdiv(storage.map_cols(), threads * kMapUnit);
  const int64_t shares = staged ? std::clamp<int64_t>(device.sm_count / 2 / x.rows, 1, passes) : passes;

  kernels::Launch launch;
  launch.kernel = kernels::kGatherKernel;
  launch.grid[0] = x.rows;
  launch.grid[1] = shares;
  launch.block[0] = threads;
  launch.shared_bytes = staged ? token_bytes : 0;
  launch.weight = packed;
  launch.weight_bytes = storage.size();
  launch.params = kernels::GatherParams{.x = strided<const uint16_t>(x),
                                        .map = storage.map(packed).data(),
                                        .out = static_cast<uint16_t*>(memory),
                                        .pitch = static_cast<uint32_t>(storage.map_cols()),
                                        .staged_cols = staged ? rows.aligned_cols : 0,
                                        .tokens = launch.grid[0],
                                        .threads = launch.block[0],
                                        .pass_cols = launch.grid[1] * launch.block[0] * kMapUnit};
  return launch;
}

}  // namespace bitmill::plan
