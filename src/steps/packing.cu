// The passes of format/packing/ as kernels.
//
//   a block's place --> a band and some of its items --> a team of lanes for each item --> the pass
//
// The build gives this file exact division and no fused multiply-adds, since its bytes must be the CPU's.
#include "device/instances.cuh"
#include "format/packing/code_source.hpp"
#include "format/packing/dense_source.hpp"
#include "format/packing/layer_source.hpp"
#include "format/packing/passes.hpp"
#include "format/packing/piece_source.hpp"
#include "format/packing/ranges.hpp"
#include "steps/packing_params.hpp"

namespace bitmill::kernels {

// As packing::HostWorker.
struct LaneWorker {
  uint32_t lane, lanes;
  bool dry;
  bool found_fault = false;

  [[nodiscard]] BITMILL_DEVICE int64_t largest(int64_t value) const {
    for (uint32_t mask = 1; mask < lanes; mask *= 2) {
      const uint64_t low = ptx::exchange_lanes(static_cast<uint32_t>(value), mask);
      const uint64_t high = ptx::exchange_lanes(static_cast<uint32_t>(value >> 32), mask);
      value = std::max(value, static_cast<int64_t>(high << 32 | low));
    }
    return value;
  }

  BITMILL_DEVICE static bool can_load(const void* from, size_t bytes) {
    return reinterpret_cast<uintptr_t>(from) % bytes == 0;
  }

  template <class T>
  BITMILL_DEVICE static T load(const void* from) {
    return ptx::load_global(static_cast<const T*>(from));
  }

  template <class T>
  BITMILL_DEVICE void store(void* to, const T& value) const {
    if (!dry) ptx::store_global(static_cast<T*>(to), value);
  }

  BITMILL_DEVICE void report(const packing::Fault& /*fault*/) { found_fault = true; }
};

template <class Pass>
BITMILL_KERNEL(kPackingRegisters)
void packing_kernel(const BITMILL_GRID_CONSTANT PackingParams<Pass> p) {
  const uint32_t band = ptx::block_index().x / p.band_blocks;
  const uint32_t thread = ptx::block_index().x % p.band_blocks * kPackingThreads + ptx::thread_index().x;
  const uint32_t item = thread / p.extent.lanes;
  ptx::wait_for_previous_kernel();
  // Teams of several lanes fill whole warps, and only a dry pass changes the verdict. So such a warp ends together.
  if (item >= p.extent.items || (!p.dry && ptx::load_global(p.verdict) == p.ticket)) return;
  LaneWorker worker{thread % p.extent.lanes, p.extent.lanes, p.dry};
  p.pass(worker, band, item);
  if (p.dry && worker.found_fault) ptx::store_global(p.verdict, p.ticket);
}

template <class... Passes>
bool add_passes() {
  return (add_kernels<Single<PackingParams<Passes>>, packing_kernel<Passes>>() && ...);
}

template <class... Sources>
bool add_sources() {
  return add_passes<packing::WriteScales<Sources>..., packing::WriteCodes<Sources>...>();
}

static const bool kSources =
    add_sources<packing::DenseSource, packing::CodeSource, packing::LayerSource, packing::PieceSource>();
static const bool kPasses =
    add_passes<packing::FindMagnitudes, packing::CheckLayer, packing::WriteRanges, packing::ShareRanges>();

}  // namespace bitmill::kernels
