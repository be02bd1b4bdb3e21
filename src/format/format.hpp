// What a weight's numbers are, apart from its shape and from where they lie in memory.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "format/codes.hpp"

namespace bitmill {

enum class Zeros : uint8_t { none, integer, fractional };  // fractional ones have the scales' type
enum class Sharing : uint8_t { row, block, tensor };       // rows per scale: 1, 128 or all

constexpr int kMinGroup = 16;
constexpr int kBlockSide = 128;  // of "fp8-block"

constexpr int scale_bytes(Scales scales) {
  if (scales == Scales::none) return 0;
  if (scales == Scales::f32) return 4;
  return scales == Scales::f16 || scales == Scales::bf16 ? 2 : 1;
}

struct Format {
  Codes codes = Codes::int4;
  Scales scales = Scales::bf16;
  Zeros zeros = Zeros::none;
  Sharing sharing = Sharing::row;
  int32_t group = 0;  // columns per scale; 0 is the whole row

  [[nodiscard]] constexpr bool is_dense() const { return scales == Scales::none; }
  // Only NVFP4 has a second level of scale.
  [[nodiscard]] constexpr bool has_row_factors() const { return scales == Scales::e4m3; }
  bool operator==(const Format&) const = default;
};

// Arguments as in bitmill_weight_spec.
Format parse_format(std::string_view name, bitmill_dtype scale_dtype, bitmill_dtype zero_dtype);
std::string format_name(const Format& format);

}  // namespace bitmill
