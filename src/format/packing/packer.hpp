// Where the passes of one conversion run: on the host's threads, or on a GPU. Both compile the same passes.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "format/packing/code_source.hpp"
#include "format/packing/dense_source.hpp"
#include "format/packing/layer_source.hpp"
#include "format/packing/piece_source.hpp"

namespace bitmill::packing {

using AnySource = std::variant<DenseSource, CodeSource, LayerSource, PieceSource>;

// Rejects, naming the value. Only the host's packer calls it, so it may read the sources.
using Explain = std::function<void(const Fault& fault)>;

// Every address that it is given is in the memory of its own device.
class Packer {
 public:
  Packer() = default;
  Packer(const Packer&) = delete;
  Packer& operator=(const Packer&) = delete;
  virtual ~Packer() = default;

  // It is 16-byte aligned, and lives as long as the packer.
  virtual std::byte* room(size_t bytes) = 0;
  virtual void copy_from_host(std::byte* to, std::span<const std::byte> from) = 0;

  // These may return before their pass has run. Then `write` reports the fault.
  virtual void measure(const FindMagnitudes& pass) = 0;
  virtual void check(const CheckLayer& pass, const Explain& explain) = 0;

  // Writes every byte of the layout, and returns when they are there.
  virtual void write(const Packed& weight, const AnySource& source, const Explain& explain) = 0;

  // A copy that the passes can read, or null if there are no values.
  template <class T>
  const T* hold(const std::vector<T>& values) {
    if (values.empty()) return nullptr;
    std::byte* copy = room(values.size() * sizeof(T));
    copy_from_host(copy, std::as_bytes(std::span(values)));
    return reinterpret_cast<const T*>(copy);
  }

  // Does nothing unless the storage gathers.
  void write_map(const Storage& storage, std::vector<int32_t> map, std::byte* packed) {
    if (!storage.gathers()) return;
    map.resize(storage.map_cols(), kPadding);
    copy_from_host(packed + storage.layout.bytes, std::as_bytes(std::span(map)));
  }
};

// It checks values as it writes them, so a fault leaves the weight in any state.
std::unique_ptr<Packer> host_packer();

}  // namespace bitmill::packing
