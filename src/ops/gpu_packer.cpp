#include "ops/gpu_packer.hpp"

#include <map>
#include <mutex>
#include <utility>
#include <variant>

#include "base/integers.hpp"
#include "cuda/gpu.hpp"
#include "format/packing/passes.hpp"
#include "format/packing/ranges.hpp"
#include "steps/packing_params.hpp"

namespace bitmill::ops {
namespace {

// Enough for the maps of an act-order join, or the blocks' magnitudes of a large model's head.
constexpr size_t kScratchBytes = size_t{512} << 10;

// A GPU gets as many as calls have ever packed on it at once.
class Scratches {
 public:
  GpuPacker::Scratch take(int device, void* stream) {
    {
      const std::lock_guard lock(mutex_);
      if (auto node = idle_.extract(device)) return {node.mapped().data, node.mapped().ticket + 1};
    }
    std::byte* data = allocate(device, kScratchBytes);
    const uint32_t unset = 0;
    gpu::copy(device, data, &unset, sizeof(unset), stream);
    return {data, unset + 1};
  }

  void give_back(int device, GpuPacker::Scratch scratch) {
    const std::lock_guard lock(mutex_);
    idle_.emplace(device, scratch);
  }

 private:
  std::mutex mutex_;
  std::multimap<int, GpuPacker::Scratch> idle_;
};

// They are never freed: calls may come from exit handlers.
Scratches& scratches() {
  static auto* const all = new Scratches;
  return *all;
}

}  // namespace

GpuPacker::GpuPacker(int device, void* stream)
    : device_(device), stream_(stream), scratch_(scratches().take(device, stream)) {}

GpuPacker::~GpuPacker() {
  try {
    if (running_) gpu::synchronize(device_, stream_);
    scratches().give_back(device_, scratch_);
  } catch (...) {
    // The GPU has failed, and the call is already reporting that.
  }
}

std::byte* GpuPacker::room(size_t bytes) {
  if (bytes > kScratchBytes - used_bytes_) return large_rooms_.emplace_back(device_, bytes).data();
  return scratch_.data + std::exchange(used_bytes_, used_bytes_ + round_up(bytes, kRoomAlignment));
}

void GpuPacker::copy_from_host(std::byte* to, std::span<const std::byte> from) {
  gpu::copy(device_, to, from.data(), from.size(), stream_);
}

template <class Pass>
void GpuPacker::launch(const Pass& pass, Mode mode) {
  using Params = kernels::PackingParams<Pass>;
  const packing::Extent extent = pass.extent();
  const uint32_t band_blocks = cdiv(extent.items * extent.lanes, kernels::kPackingThreads);
  const kernels::Launch launch{.kernel = kernel_of(kernels::Single<Params>{}, "packing", kernels::kPackingRegisters),
                               .grid = {extent.bands * band_blocks, 1, 1},
                               .block = {kernels::kPackingThreads, 1, 1}};
  Params params{
      pass, extent, band_blocks, reinterpret_cast<uint32_t*>(scratch_.data), scratch_.ticket, mode == Mode::dry};
  gpu::prepare(device_, launch.kernel);
  running_ = true;
  checking_ |= mode == Mode::dry;
  gpu::launch(device_, launch, {.params = &params}, stream_);
}

void GpuPacker::measure(const packing::FindMagnitudes& pass) { launch(pass, Mode::writing); }

void GpuPacker::check(const packing::CheckLayer& pass, const packing::Explain& /*explain*/) { launch(pass, Mode::dry); }

void GpuPacker::write(const packing::Packed& weight, const packing::AnySource& any,
                      const packing::Explain& /*explain*/) {
  const auto write_from = [&]<class Source>(const Source& source) {
    const packing::WriteScales<Source> scales{weight, source};
    const packing::WriteCodes<Source> codes{weight, source};
    if (source.checks_grids(weight)) launch(scales, Mode::dry);
    if (source.checks_codes(weight)) launch(codes, Mode::dry);
    if (!weight.format.is_dense()) launch(scales, Mode::writing);
    launch(codes, Mode::writing);
  };
  std::visit(write_from, any);
  if (weight.has_ranges) {
    launch(packing::WriteRanges{weight}, Mode::writing);
    launch(packing::ShareRanges{weight}, Mode::writing);
  }
  settle();
}

void GpuPacker::settle() {
  if (!std::exchange(running_, false)) return;
  if (!std::exchange(checking_, false)) return gpu::synchronize(device_, stream_);
  uint32_t word = 0;
  gpu::copy(device_, &word, scratch_.data, sizeof(word), stream_);
  if (word == scratch_.ticket) throw BadValue();
}

}  // namespace bitmill::ops
