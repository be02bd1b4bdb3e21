// Exact slices and joins: one weight made of rectangles of others.
#pragma once

#include <bitmill/shards.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "format/arrange.hpp"

namespace bitmill {

namespace packing {
class Packer;
}

struct Piece {
  Storage storage;  // of its weight
  int64_t first_row, rows, row_step, first_col, cols;
  std::vector<int32_t> places{};      // if that is gathered, the stored column of each of its inputs
  const std::byte* packed = nullptr;  // its whole weight, where the packer is; only `assemble` reads it

  [[nodiscard]] int64_t place(int64_t input) const { return places.empty() ? first_col + input : places[input]; }
};

// `map` is a gathered weight's.
std::vector<int32_t> places_of(std::span<const int32_t> map, int64_t first_col, int64_t cols);

enum class Axis : uint8_t { n = BITMILL_ALONG_N, k = BITMILL_ALONG_K, alternating = BITMILL_ALTERNATING };

// Rejects pieces that no one weight can hold.
Arrangement arrange_pieces(std::span<const Piece> pieces, Axis axis);

void assemble(packing::Packer& packer, std::span<const Piece> pieces, Axis axis, const Arrangement& arrangement,
              std::byte* packed);

}  // namespace bitmill
