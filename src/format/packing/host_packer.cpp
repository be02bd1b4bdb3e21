// The passes on the host's threads, each of which takes whole bands.
#include <algorithm>
#include <bit>
#include <list>

#include "base/threads.hpp"
#include "format/packing/packer.hpp"
#include "format/packing/passes.hpp"
#include "format/packing/ranges.hpp"

namespace bitmill::packing {
namespace {

static_assert(std::endian::native == std::endian::little);

// The pass is a copy, so the compiler knows that no store changes it.
template <class Pass>
[[gnu::flatten]] void run_band(const Pass pass, HostWorker& worker, uint32_t band) {
  for (uint32_t item = 0, items = pass.extent().items; item < items; ++item) pass(worker, band, item);
}

// Takes each band through all the passes while it is in the cache. The first fault by rows is explained.
template <class Body>
void for_each_band(uint32_t bands, const Explain& explain, const Body& body) {
  parallel_for(bands, [&](int64_t band) {
    HostWorker worker;
    body(worker, static_cast<uint32_t>(band));
    if (worker.first) explain(*worker.first);
  });
}

template <class Pass>
void run_pass(const Pass& pass, const Explain& explain = {}) {
  for_each_band(pass.extent().bands, explain, [&](HostWorker& worker, uint32_t band) { run_band(pass, worker, band); });
}

class HostPacker final : public Packer {
 public:
  std::byte* room(size_t bytes) override { return rooms_.emplace_back(bytes).data(); }
  void copy_from_host(std::byte* to, std::span<const std::byte> from) override { std::ranges::copy(from, to); }

  void measure(const FindMagnitudes& pass) override { run_pass(pass); }
  void check(const CheckLayer& pass, const Explain& explain) override { run_pass(pass, explain); }

  void write(const Packed& weight, const AnySource& any, const Explain& explain) override {
    const auto write_from = [&]<class Source>(const Source& source) {
      for_each_band(weight.panels, explain, [&](HostWorker& worker, uint32_t panel) {
        run_band(WriteScales<Source>{weight, source}, worker, panel);
        run_band(WriteCodes<Source, kThreadPatch.rows, kThreadPatch.runs>{weight, source}, worker, panel);
        if (weight.has_ranges && !worker.first) run_band(WriteRanges{weight}, worker, panel);
      });
    };
    std::visit(write_from, any);
    if (weight.has_ranges) run_pass(ShareRanges{weight});
  }

 private:
  std::list<std::vector<std::byte>> rooms_;
};

}  // namespace

std::unique_ptr<Packer> host_packer() { return std::make_unique<HostPacker>(); }

}  // namespace bitmill::packing
