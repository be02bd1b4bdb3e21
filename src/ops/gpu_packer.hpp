// The packing passes as launches on one stream.
//
// Passes that can find a fault first run dry, and set a word on the GPU if they do. Those that write end at once if it
// is set. So a weight keeps its old values after an error, and the host waits only once, for all of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

#include "format/packing/packer.hpp"
#include "ops/buffer.hpp"

namespace bitmill::ops {

class GpuPacker final : public packing::Packer {
 public:
  // Is thrown in place of an explanation. No weight has been touched.
  struct BadValue : std::exception {};

  GpuPacker(int device, void* stream);
  ~GpuPacker() override;

  std::byte* room(size_t bytes) override;
  void copy_from_host(std::byte* to, std::span<const std::byte> from) override;
  void measure(const packing::FindMagnitudes& pass) override;
  void check(const packing::CheckLayer& pass, const packing::Explain& explain) override;
  void write(const packing::Packed& weight, const packing::AnySource& any, const packing::Explain& explain) override;

  // Waits for the passes so far, and throws if they found a fault.
  void settle();

  // Memory that calls hand on to each other, since freeing any would wait for the whole GPU. It starts with that word.
  struct Scratch {
    std::byte* data;
    uint32_t ticket;  // the value that sets the word. Each call has a new one, so that none need clear it
  };

 private:
  enum class Mode : uint8_t { dry, writing };
  static constexpr size_t kRoomAlignment = 16;

  template <class Pass>
  void launch(const Pass& pass, Mode mode);

  int device_;
  void* stream_;
  Scratch scratch_;
  size_t used_bytes_ = kRoomAlignment;
  std::vector<Buffer> large_rooms_;
  bool running_ = false, checking_ = false;
};

}  // namespace bitmill::ops
