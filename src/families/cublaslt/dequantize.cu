// The dequantizer: a packed weight of any format to a row-major copy in fp16 or bf16, for cuBLASLt.
//
//   a thread's 8 codes of one row --> decode --> less the zero point, times the scale, in FP32 --> narrow --> copy
//
// Writing the copy takes longer than these instructions, so the format is a run-time value.

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "device/decode.cuh"
#include "device/instances.cuh"
#include "families/cublaslt/dequantize_params.hpp"

namespace bitmill::kernels {

template <class T>
BITMILL_DEVICE uint32_t load_slot(const std::byte* slots, uint32_t slot) {
  return ptx::load_global(reinterpret_cast<const T*>(slots) + slot);
}

BITMILL_DEVICE float load_scale(Scales type, const std::byte* slots, uint32_t slot) {
  if (type == Scales::none) return 1;
  if (type == Scales::f32) return ptx::float_from_bits(load_slot<uint32_t>(slots, slot));
  if (type == Scales::f16) return ptx::widen<ptx::F16>(load_slot<uint16_t>(slots, slot));
  if (type == Scales::bf16) return ptx::widen<ptx::Bf16>(load_slot<uint16_t>(slots, slot));
  const uint32_t byte = load_slot<uint8_t>(slots, slot);
  if (type == Scales::e8m0) return ptx::float_from_bits(std::max(byte << 23, 1U << 22));
  return ptx::float_from_bits((byte + ((127 - kE5m3Bias) << 3)) << 20);
}

struct GroupTerms {
  float scale, zero;
};

BITMILL_DEVICE GroupTerms load_group(const DequantizeParams& p, uint32_t row, uint32_t group, float plain_zero) {
  const std::byte* scale_block = p.weight.scale_blocks + size_t{row / kPanelRows} * p.weight.panel_scale_bytes +
                                 group * p.weight.scale_block_bytes;
  const std::byte* zeros = scale_block + p.weight.zeros_offset;
  const uint32_t slot = p.format.sharing == Sharing::block ? 0 : scale_slot(static_cast<int>(row % kPanelRows));
  GroupTerms terms{load_scale(p.format.scales, scale_block, slot), plain_zero};
  if (p.format.zeros == Zeros::fractional) {
    terms.zero = load_scale(p.format.scales, zeros, slot);
  } else if (p.format.zeros == Zeros::integer) {
    const bool nibbles = p.format.codes == Codes::int4;
    terms.zero = static_cast<float>(nibbles ? load_slot<uint8_t>(zeros, slot / 2) >> slot % 2 * 4 & 15
                                            : load_slot<uint8_t>(zeros, slot));
  }
  return terms;
}

template <Codes Kind>
BITMILL_DEVICE void dequantize_vector(const DequantizeParams& p, uint32_t row, uint32_t col) {
  using Number = std::conditional_t<(code_type(Kind).exponent_bits > 5), ptx::Bf16, ptx::F16>;  // it holds every code
  using Decoder = Decode<Kind, Number, false>;
  constexpr int kBits = code_bits(Kind), kTileCols = tile_cols(Kind), kTileBytes = tile_bytes(Kind);
  constexpr float kMiddle = middle_code(Kind);
  const uint32_t group = p.weight.group_of(col);
  const uint32_t first_cols = (group + 1) * p.group - col;
  const GroupTerms first = load_group(p, row, group, kMiddle);
  const GroupTerms second = first_cols < kVectorCols ? load_group(p, row, group + 1, kMiddle) : first;
  const float factor = p.format.has_row_factors() ? ptx::load_global(&p.factors[row].multiplier) : 1.0F;

  const size_t tile = (size_t{row / kPanelRows} * p.weight.k_tiles + col / kTileCols) * 2 + row / kTileRows % 2;
  const uint32_t position = code_position(kBits, static_cast<int>(row % kTileRows), static_cast<int>(col % kTileCols));
  const int pair = static_cast<int>(position % 16 / kBits);
  ptx::Array<uint32_t, 4> vector;
  BITMILL_UNROLL
  for (uint32_t t = 0; t < 4; ++t) {  // the lane of a quad that has these two columns
    const uint32_t word = load_slot<uint32_t>(p.weight.codes + tile * kTileBytes, position / 32 + 4 * t);
    const uint32_t codes = Decoder::pair(word, pair, Decoder::plain_term(pair % 2));
    ptx::Array<float, 2> values;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const GroupTerms terms = 2 * t + i < first_cols ? first : second;
      const float code = ptx::widen<Number>(static_cast<uint16_t>(codes >> 16 * i)) * Decoder::kShortfall + kMiddle;
      values[i] = (code - terms.zero) * terms.scale * factor;
    }
    vector[t] =
        p.f16 ? ptx::narrow_pair<ptx::F16>(values[0], values[1]) : ptx::narrow_pair<ptx::Bf16>(values[0], values[1]);
  }
  ptx::store_global_x4(p.out + size_t{row} * p.pitch + col, vector);
}

BITMILL_KERNEL(kDequantizeRegisters)
void dequantize_kernel(const DequantizeParams p) {
  const uint32_t row = ptx::block_index().x / p.col_blocks * kTileRows + ptx::thread_index().y;
  const uint32_t col = ptx::block_index().x % p.col_blocks * kDequantizeCols + ptx::thread_index().x * kVectorCols;
  ptx::wait_for_previous_kernel();
  if (row >= p.n || col >= p.pitch) return;
  with_codes(p.format.codes, [&](auto codes) { dequantize_vector<decltype(codes)::value>(p, row, col); });
}

static const bool kDequantize = add_kernels<Single<DequantizeParams>, dequantize_kernel>();

}  // namespace bitmill::kernels
