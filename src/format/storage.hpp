// A weight's bytes: its packed matrix and, if it is gathered, a map that gives each stored column's input.
//
// Kernels need a group's columns to be neighbours, and every group but the last to be whole. Where the inputs are not
// like that, as under act-order or after an odd cut, the columns are stored in an order that is, with padding. A
// product then gathers x into that order first, so that no kernel and no plan need know.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/integers.hpp"
#include "format/layout.hpp"

namespace bitmill {

constexpr int32_t kPadding = -1;  // in a map: x counts as 0 there
constexpr int kMapUnit = 8;       // a map is padded to whole vectors of x

// A map may lie in memory that its owner has overwritten, so whatever is no input counts as padding.
constexpr bool is_input(uint32_t entry, uint32_t inputs) { return entry < inputs; }

struct Storage {
  Layout layout;       // of the stored columns
  int64_t inputs = 0;  // a gathered weight's K; 0 for any other

  [[nodiscard]] bool gathers() const { return inputs != 0; }
  [[nodiscard]] int64_t k() const { return gathers() ? inputs : layout.k; }
  [[nodiscard]] int64_t gathered_k() const { return gathers() ? layout.k : 0; }
  [[nodiscard]] int64_t map_cols() const { return round_up(gathered_k(), kMapUnit); }
  [[nodiscard]] size_t size() const { return layout.bytes + map_cols() * sizeof(int32_t); }

  // Empty unless the weight gathers.
  [[nodiscard]] std::span<const int32_t> map(const std::byte* packed) const {
    return {reinterpret_cast<const int32_t*>(packed + layout.bytes), static_cast<size_t>(gathered_k())};
  }

  bool operator==(const Storage&) const = default;
};

// Arguments as in bitmill_weight_spec.
Storage make_storage(const Format& format, int64_t n, int64_t k, int64_t gathered_k);

}  // namespace bitmill
