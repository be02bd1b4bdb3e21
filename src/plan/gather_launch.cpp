#include "plan/gather_launch.hpp"

#include <algorithm>

#include "kernels/table.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {

static_assert(kMapUnit == kernels::kVectorCols);

kernels::Launch gather_launch(const Storage& storage, const std::byte* packed, const bitmill_matrix& x, void* memory,
                              const Device& device) {
  constexpr int64_t kStagingThreads = 256;
  constexpr int64_t kSmallBlockThreads = 64;  // spreads a lone token over several SMs
  const kernels::Rows<const uint16_t> rows = rows_along_k<const uint16_t>(x);
  const int64_t token_bytes = x.cols * int64_t{sizeof(uint16_t)};
  // Staging gives a token one block, so it needs enough tokens for a good share of the SMs.
  const bool staged =
      x.rows >= device.sm_count / 4 && rows.aligned_cols == x.cols && token_bytes <= device.shared_per_block;
  const int64_t threads = staged ? kStagingThreads : kSmallBlockThreads;

  kernels::Launch launch;
  launch.kernel = kernels::kGatherKernel;
  launch.grid[0] = x.rows;
  launch.grid[1] = staged ? 1 : cdiv(storage.map_cols(), threads * kMapUnit);
  launch.block[0] = threads;
  launch.shared_bytes = staged ? token_bytes : 0;
  launch.weight = packed;
  launch.weight_bytes = storage.size();
  launch.params = kernels::GatherParams{.x = strided<const uint16_t>(x),
                                        .map = storage.map(packed).data(),
                                        .out = static_cast<uint16_t*>(memory),
                                        .pitch = static_cast<uint32_t>(storage.map_cols()),
                                        .staged_cols = staged ? rows.aligned_cols : 0,
                                        .threads = launch.block[0],
                                        .pass_cols = launch.grid[1] * launch.block[0] * kMapUnit};
  return launch;
}

}  // namespace bitmill::plan
