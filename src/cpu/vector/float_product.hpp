// A panel times tokens in FP32.
//
//   few tokens    codes --> floats ---------------------------> an interval's sums --> scale --> totals
//   many tokens   codes --> floats --> a chunk in the L1 cache --> the same, for several tokens at once
//
// An interval is one piece or two, whose columns are added step by step, and within a step piece by piece.
#if defined(BITMILL_CPU_VECTOR_FLOAT_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_FLOAT_PRODUCT
#undef BITMILL_CPU_VECTOR_FLOAT_PRODUCT
#else
#define BITMILL_CPU_VECTOR_FLOAT_PRODUCT
#endif

#include "cpu/vector/float_decoder.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

// The sums, two vectors of weights and x must fit the registers.
constexpr int kFloatTokens = !kIsTuned ? 2 : (kRegisters == 32 ? 8 : 6);

using FloatProduct = PanelProduct<FloatChunk>;

template <class Decoder, int Span, int Tokens>
HWY_NOINLINE void multiply_few_tokens(const FloatProduct& product) {
  constexpr int kIntervals = kPieces / Span;
  const typename Decoder::Reader codes(product.layout, product.packed, product.panel);
  std::array readers = scale_readers(product);
  for (int64_t col = 0; col < product.layout.k; col += kStretchCols) {
    const float* x = &product.x[col / kChunkCols * product.chunk_stride].values[col % kChunkCols];
    for (int part = 0; part < kParts; ++part) {
      std::array<Pair<Floats>, kIntervals> scales;
      std::array<Pair<Floats>, kIntervals * Tokens> sums;
      std::array<typename Decoder::Zeros, kIntervals> zeros;
      for (int i = 0; i < kIntervals; ++i) {
        readers[part].move_to(col + i * Span * kPieceCols);
        readers[part].load_scales(scales[i]);
        Decoder::load_zeros(readers[part], zeros[i]);
      }
      unrolled<kIntervals * Tokens>([&](auto i) BITMILL_INLINE_LAMBDA { sums[i][0] = sums[i][1] = hn::Zero(kFloats); });
      const std::byte* stretch = codes.find(col, part);
      HWY_UNROLL(1)
      for (ptrdiff_t step = 0; step < kSteps; ++step) {
        codes.prefetch(col, part, step);
        Decoder::decode(
            stretch, step, [&](int piece) BITMILL_INLINE_LAMBDA -> const auto& { return zeros[piece / Span]; },
            [&](int piece, int j, int side, Floats weights) BITMILL_INLINE_LAMBDA {
              unrolled<Tokens>([&](auto token) BITMILL_INLINE_LAMBDA {
                Floats& sum = sums[piece / Span * Tokens + token][side];
                sum = hn::MulAdd(weights, hn::Set(kFloats, x[token * kChunkCols + quad_col(piece, step, j)]), sum);
              });
            });
      }
      unrolled<2 * kIntervals * Tokens>([&](auto i) BITMILL_INLINE_LAMBDA {
        add_scaled(totals_of(product.totals[i / 2 % Tokens], part, i % 2), sums[i / 2][i % 2],
                   scales[i / 2 / Tokens][i % 2]);
      });
    }
  }
}

// A part of a panel, as floats.
struct DecodedChunk {
  std::array<Pair<Floats>, kChunkCols> columns;
  std::array<Pair<Floats>, kChunkCols / kPieceCols> scales;  // for each piece
};

// Where groups may end anywhere, each weight is scaled on its own, with one rounding.
HWY_INLINE void scale_columns(DecodedChunk& chunk, ScaleReader& reader, int64_t first, int cols) {
  Pair<Floats> scales, zeros;
  for (int col = 0; col < cols; ++col) {
    if (reader.move_to(first + col) || col == 0) {
      reader.load_scales(scales);
      reader.load_zeros(zeros);
    }
    Pair<Floats>& column = chunk.columns[col];
    column = {hn::Mul(hn::Sub(column[0], zeros[0]), scales[0]), hn::Mul(hn::Sub(column[1], zeros[1]), scales[1])};
  }
}

template <class Decoder>
HWY_NOINLINE void decode_chunk(const FloatProduct& product, ScaleReader& reader, int64_t first, int cols, int part,
                               DecodedChunk& to) {
  const typename Decoder::Reader codes(product.layout, product.packed, product.panel);
  const bool has_odd_groups = product.layout.group % kPieceCols != 0;
  for (int col = 0; col < cols; col += kStretchCols) {
    std::array<typename Decoder::Zeros, kPieces> zeros;
    for (int piece = 0; piece < kPieces; ++piece) {
      Pair<Floats>& scales = to.scales[col / kPieceCols + piece];
      if (has_odd_groups) {
        scales[0] = scales[1] = hn::Set(kFloats, 1);
        zeros[piece][0] = zeros[piece][1] = hn::Zero(kWords);
        continue;
      }
      reader.move_to(first + col + piece * kPieceCols);
      reader.load_scales(scales);
      Decoder::load_zeros(reader, zeros[piece]);
    }
    const std::byte* stretch = codes.find(first + col, part);
    Pair<Floats>* columns = &to.columns[col];
    HWY_UNROLL(1)
    for (ptrdiff_t step = 0; step < kSteps; ++step) {
      codes.prefetch(first + col, part, step);
      Decoder::decode(
          stretch, step, [&](int piece) BITMILL_INLINE_LAMBDA -> const auto& { return zeros[piece]; },
          [&](int piece, int j, int side, Floats weights)
              BITMILL_INLINE_LAMBDA { columns[quad_col(piece, step, j)][side] = weights; });
    }
  }
  if (has_odd_groups) scale_columns(to, reader, first, cols);
}

// Eight sums must be in flight to hide the latency of FMA, so few tokens take two intervals at once.
template <int Tokens, int Span>
HWY_NOINLINE void multiply_chunk(const DecodedChunk& chunk, int cols, const FloatChunk* x, PanelTotals* totals,
                                 int part) {
  constexpr int kIntervals = Tokens < 4 ? 2 : 1, kIntervalCols = Span * kPieceCols;
  for (ptrdiff_t first = 0; first < cols; first += kIntervals * kIntervalCols) {
    std::array<Pair<Floats>, kIntervals * Tokens> sums;
    unrolled<kIntervals * Tokens>([&](auto i) BITMILL_INLINE_LAMBDA { sums[i][0] = sums[i][1] = hn::Zero(kFloats); });
    HWY_UNROLL(1)
    for (ptrdiff_t step = 0; step < kSteps; ++step) {
      if constexpr (Tokens == kFloatTokens) {  // x outgrows the caches, and the next tokens follow these
        constexpr ptrdiff_t kLineValues = 16, kStepValues = Tokens * kIntervals * kIntervalCols / kSteps;
        const float* next = reinterpret_cast<const float*>(x + Tokens) + first * Tokens + step * kStepValues;
        for (ptrdiff_t i = 0; i < kStepValues; i += kLineValues) __builtin_prefetch(next + i);
      }
      unrolled<Span * kQuadCols * kIntervals>([&](auto i) BITMILL_INLINE_LAMBDA {
        constexpr int kInterval = i % kIntervals, kNumber = i / kIntervals;
        const ptrdiff_t col =
            first + 2 * step + kInterval * kIntervalCols + quad_col(kNumber / kQuadCols, 0, kNumber % kQuadCols);
        const Floats upper = chunk.columns[col][0], lower = chunk.columns[col][1];
        unrolled<Tokens>([&](auto token) BITMILL_INLINE_LAMBDA {
          const Floats value = hn::Set(kFloats, x[token].values[col]);
          Pair<Floats>& its = sums[kInterval * Tokens + token];
          its[0] = hn::MulAdd(upper, value, its[0]);
          its[1] = hn::MulAdd(lower, value, its[1]);
        });
      });
    }
    unrolled<2 * kIntervals * Tokens>([&](auto i) BITMILL_INLINE_LAMBDA {
      add_scaled(totals_of(totals[i / 2 % Tokens], part, i % 2), sums[i / 2][i % 2],
                 chunk.scales[first / kPieceCols + i / 2 / Tokens * Span][i % 2]);
    });
  }
}

template <int Span>
HWY_NOINLINE void multiply_many_tokens(const FloatProduct& product,
                                       decltype(&decode_chunk<FloatDecoder<Codes::bf16, false>>) decode) {
  std::array readers = scale_readers(product);
  DecodedChunk chunk;
  const FloatChunk* x = product.x;
  for (int64_t first = 0; first < product.layout.k; first += kChunkCols, x += product.chunk_stride) {
    const int cols = product.layout.k - first > kStretchCols ? kChunkCols : kStretchCols;
    for (int part = 0; part < kParts; ++part) {
      decode(product, readers[part], first, cols, part, chunk);
      for_each_run<kFloatTokens>(0, std::ssize(product.totals), [&](int64_t token, auto count) BITMILL_INLINE_LAMBDA {
        multiply_chunk<count, Span>(chunk, cols, x + token, &product.totals[token], part);
      });
    }
  }
}

template <class Decoder>
void multiply_decoded(const FloatProduct& product) {
  const int64_t group = product.layout.group;
  const size_t tokens = product.totals.size();
  const bool has_short_groups = group % (2 * kPieceCols) == kPieceCols;
  if constexpr (kIsTuned) {
    if (tokens == 1 && group % (2 * kPieceCols) == 0) return multiply_few_tokens<Decoder, 2, 1>(product);
    if (tokens == 2 && group % (2 * kPieceCols) == 0) return multiply_few_tokens<Decoder, 2, 2>(product);
    if constexpr (Decoder::kHasScales) {
      if (tokens == 1 && has_short_groups) return multiply_few_tokens<Decoder, 1, 1>(product);
    }
  }
  (has_short_groups ? multiply_many_tokens<1> : multiply_many_tokens<2>)(product, decode_chunk<Decoder>);
}

template <Codes Kind, bool FloatZeros = false>
double multiply_as(const FloatProduct& product) {
  multiply_decoded<FloatDecoder<Kind, FloatZeros>>(product);
  return FloatDecoder<Kind, FloatZeros>::kUnit;
}

inline double multiply_floats(const FloatProduct& product) {
  const Layout& layout = product.layout;
  const Zeros zeros = layout.format.zeros;
  return with_codes(layout.format.codes, [&](auto codes) {
    if constexpr (is_integer(codes.value)) {
      const bool fits_bytes = zeros == Zeros::none || (zeros == Zeros::integer && codes.value == Codes::int4);
      if (!fits_bytes || layout.group % kPieceCols != 0) return multiply_as<codes.value, true>(product);
    }
    return multiply_as<codes.value>(product);
  });
}

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
