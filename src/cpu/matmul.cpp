// A packed weight times x in FP32 or in INT8: all that comes before and after the kernels.
//
// The kernels work in FP32, whose range real models never leave. Where the processor's flags say that a token's sums
// have left it, that panel is multiplied again in FP64.
#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "cpu/blocks.hpp"
#include "cpu/cpu.hpp"
#include "format/numbers.hpp"
#include "format/rows.hpp"
#include "steps/params.hpp"

namespace bitmill::cpu {
namespace {

// The bits of the largest magnitude, among all the values or among the finite ones.
template <bool Finite>
int32_t largest_bits(std::span<const FloatChunk> chunks) {
  constexpr int32_t kMagnitude = 0x7fffffff, kLift = Finite ? 1 << 23 : 0;  // that takes the others round to 0
  int32_t largest = kLift;
  for (const FloatChunk& chunk : chunks) {
    for (const float& value : chunk.values) {
      largest = std::max(largest, static_cast<int32_t>((std::bit_cast<uint32_t>(value) + kLift) & kMagnitude));
    }
  }
  return largest - kLift;
}

struct FloatTokens {
  using Chunk = FloatChunk;
  static constexpr int block = 0;

  // A power of two lifts the token well clear of the subnormals, which are slow on some processors.
  static double convert(std::span<FloatChunk> values, const TokenBlock<Chunk>& to, int64_t token) {
    constexpr int kTop = 30;
    const int shift = std::clamp(kTop - ((largest_bits<true>(values) >> 23) - 127), 0, 127);
    const auto factor = static_cast<float>(power_of_two(shift));
    for (size_t i = 0; i < values.size(); ++i) {
      std::ranges::transform(values[i].values, to.chunks[i * to.count + token].values.begin(),
                             [&](float value) { return value * factor; });
    }
    return power_of_two(-shift);
  }

  static double multiply(const PanelProduct<Chunk>& product) { return chosen_kernels().multiply_floats(product); }
  static void widen(const Chunk& chunk, double* to) { std::ranges::copy(chunk.values, to); }
};

struct IntegerTokens {
  using Chunk = IntegerChunk;
  int block, zero;
  Int8Rounding rounding;

  [[nodiscard]] double convert(std::span<FloatChunk> values, const TokenBlock<Chunk>& to, int64_t token) const {
    std::optional<float> scale;
    if (rounding.kind == ActivationScales::given) scale = rounding.scale;
    if (rounding.kind == ActivationScales::per_token) scale = activation_scale(largest_bits<false>(values), true);
    chosen_kernels().quantize({values, block, scale, zero, to.chunks + token, to.count});
    return 1;
  }

  static double multiply(const PanelProduct<Chunk>& product) {
    chosen_kernels().multiply_integers(product);
    return 1;
  }

  void widen(const Chunk& chunk, double* to) const {
    for (int i = 0; i < kChunkCols; ++i) {
      to[i / kPieceCols * kPieceCols + kernels::packed_col(i % kPieceCols)] =
          chunk.codes[i] * double{chunk.scales[i / block]};
    }
  }
};

void multiply_in_fp64(const Layout& layout, const std::byte* packed, int64_t panel, std::span<const double> x,
                      WideTotals& totals) {
  Row row(layout);
  std::vector<float> codes(layout.k);
  totals.fill(0);
  for (int i = 0; i < rows_in_panel(layout, panel); ++i) {
    read_row(layout, packed, panel * kPanelRows + i, row);
    decode_codes(layout.format.codes, row, codes);
    for (int64_t group = 0; group < std::ssize(row.scales); ++group) {
      for (int64_t col = group * layout.group; col < std::min((group + 1) * layout.group, layout.k); ++col) {
        totals[i] += (double{codes[col]} - row.zeros[group]) * row.scales[group] * x[col];
      }
    }
  }
}

template <class Tokens>
struct PackedProduct : Tokens {
  using Chunk = Tokens::Chunk;
  const Layout& layout;
  const std::byte* packed;
  const bitmill_matrix* bias;
  const bitmill_matrix& y;

  // Returns the totals' unit, unless they have left FP32's range.
  [[nodiscard]] std::optional<double> try_in_fp32(const TokenBlock<Chunk>& block, int64_t first, int64_t panel,
                                                  std::span<PanelTotals> totals) const {
    constexpr int kOutOfRange = FE_OVERFLOW | FE_UNDERFLOW;
    if (std::fetestexcept(kOutOfRange) != 0) std::feclearexcept(kOutOfRange);  // clearing takes much longer than asking
    std::ranges::fill(totals, PanelTotals{});
    const double unit =
        Tokens::multiply({layout, packed, panel, block.chunks + first, block.count, totals, Tokens::block});
    return std::fetestexcept(kOutOfRange) == 0 ? std::optional(unit) : std::nullopt;
  }

  void multiply(const TokenBlock<Chunk>& block, int64_t panel) const {
    std::array<PanelTotals, kBlockTokens> room;
    const std::span totals = std::span(room).first(block.count);
    const std::optional<double> common = try_in_fp32(block, 0, panel, totals);
    const bool has_factors = layout.format.has_row_factors();
    const PanelOutput output(
        y, bias, panel, [&](int64_t row) { return has_factors ? read_factor(layout, packed, row).multiplier : 1; });
    for (int64_t token = 0; token < block.count; ++token) {
      // Each token's own flags decide, so that its bits do not depend on the others.
      const std::optional<double> unit = common ? common : try_in_fp32(block, token, panel, totals.subspan(token, 1));
      WideTotals wide;
      for (int row = 0; row < kPanelRows; row += 8)
        std::copy_n(&totals[token].values[place_of_row(row)], 8, &wide[row]);
      if (!unit) multiply_in_fp64(layout, packed, panel, widened(block, token), wide);
      output.store(block.first + token, wide, unit.value_or(1) * block.units[token]);
    }
  }

  [[nodiscard]] std::vector<double> widened(const TokenBlock<Chunk>& block, int64_t token) const {
    std::vector<double> values(round_up(layout.k, kChunkCols));
    for (size_t i = 0; i < values.size() / kChunkCols; ++i)
      Tokens::widen(block.chunks[i * block.count + token], &values[i * kChunkCols]);
    return values;
  }
};

}  // namespace

int integer_block(const Format& format) {
  const int block = std::gcd(format.group, kChunkCols);
  return is_integer(format.codes) && block >= kPieceCols ? block : 0;
}

void matmul(const Layout& layout, const std::byte* packed, const bitmill_matrix& x, const bitmill_matrix* bias,
            const bitmill_matrix& y, const std::optional<Int8Rounding>& rounding) {
  if (!rounding) return multiply_by_blocks(PackedProduct<FloatTokens>{{}, layout, packed, bias, y}, x, layout.n);
  const Format& format = layout.format;
  const IntegerTokens tokens{integer_block(format), format.zeros == Zeros::none ? middle_code(format.codes) : 0,
                             *rounding};
  multiply_by_blocks(PackedProduct<IntegerTokens>{tokens, layout, packed, bias, y}, x, layout.n);
}

}  // namespace bitmill::cpu
