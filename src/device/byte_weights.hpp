// The weights that can meet quantized x on 8-bit tensor cores. byte_decoder.cuh makes their operands.
#pragma once

#include <array>
#include <optional>

#include "device/weight_params.hpp"

namespace bitmill::kernels {

enum class ByteSource : uint8_t {
  unpacked,  // scaled_mm's
  bytes,     // a packed weight with x's own type of code
  int4,
  mxfp4,
  nvfp4,
};

struct ByteWeights {
  ByteSource source;
  bool integers;  // the tensor cores take INT8, or else E4M3

  [[nodiscard]] constexpr bool is_packed() const { return source != ByteSource::unpacked; }
  [[nodiscard]] constexpr bool is_fp4() const { return source == ByteSource::mxfp4 || source == ByteSource::nvfp4; }
  [[nodiscard]] constexpr bool has_nibbles() const { return is_fp4() || source == ByteSource::int4; }
  // Of a panel in one stage.
  [[nodiscard]] constexpr uint32_t panel_bytes() const { return kPanelRows * kStageCols / (has_nibbles() ? 2 : 1); }
  [[nodiscard]] constexpr const char* name() const {
    constexpr std::array kOnFp8 = {"w8a8", "packed-w8a8", "int4-fp8", "mxfp4-fp8", "nvfp4-fp8"};
    constexpr std::array kOnInt8 = {"int8", "packed-int8", "int4-int8"};
    return integers ? kOnInt8.at(static_cast<int>(source)) : kOnFp8.at(static_cast<int>(source));
  }
  bool operator==(const ByteWeights&) const = default;
};

inline constexpr std::array kByteWeights = {
    ByteWeights{ByteSource::unpacked, false}, ByteWeights{ByteSource::bytes, false},
    ByteWeights{ByteSource::int4, false},     ByteWeights{ByteSource::mxfp4, false},
    ByteWeights{ByteSource::nvfp4, false},    ByteWeights{ByteSource::unpacked, true},
    ByteWeights{ByteSource::bytes, true},     ByteWeights{ByteSource::int4, true}};

// Nothing where a code less its zero point is no 8-bit number, or where a float scale changes within a stage.
constexpr std::optional<ByteWeights> packed_byte_weights(const Layout& layout, bool integers) {
  const Format& format = layout.format;
  if (format.codes == Codes::e2m1) {
    if (integers) return std::nullopt;
    return ByteWeights{format.has_row_factors() ? ByteSource::nvfp4 : ByteSource::mxfp4, false};
  }
  if (format.zeros == Zeros::fractional || (layout.groups > 1 && layout.group % kStageCols != 0)) return std::nullopt;
  if (format.codes == Codes::int4) return ByteWeights{ByteSource::int4, integers};
  if (format.codes != (integers ? Codes::int8 : Codes::e4m3) || format.zeros != Zeros::none) return std::nullopt;
  return ByteWeights{ByteSource::bytes, integers};
}

// What the decoder of a packed weight needs beside WeightParams.
struct ByteParams {
  uint32_t scale_bytes;  // of a panel in one stage
  bool has_groups, has_zeros;
  const std::byte* row_data;  // NVFP4's RowFactors
};

constexpr uint32_t stage_scale_bytes(const Layout& layout) {
  return (layout.format.codes == Codes::e2m1 ? kStageCols / layout.group : 1) * layout.scale_block_bytes;
}

constexpr ByteParams byte_params(const Layout& layout, const std::byte* packed) {
  return {stage_scale_bytes(layout), layout.groups > 1, layout.format.zeros != Zeros::none,
          packed + layout.row_data_offset};
}

// An FP4 kernel keeps a table in shared memory: the E4M3 codes of eight magnitudes, for each of 256 scales.
constexpr uint32_t kFp4TableLines = 256, kFp4LineBytes = 8;

}  // namespace bitmill::kernels
