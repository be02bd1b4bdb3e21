// A panel of integer codes times tokens in INT8.
//
//   codes --> unsigned bytes, a chunk in the L1 cache --> a block's exact sums --> less the zero point --> totals
//                                                                                  times both scales
#if defined(BITMILL_CPU_VECTOR_INTEGER_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_INTEGER_PRODUCT
#undef BITMILL_CPU_VECTOR_INTEGER_PRODUCT
#else
#define BITMILL_CPU_VECTOR_INTEGER_PRODUCT
#endif

#include "cpu/vector/panel.hpp"
#include "cpu/vector/scales.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

// Without VNNI, x86 multiplies bytes only into 16 bits. Those hold the sums of two pieces of 4-bit codes.
constexpr bool kHasDotProduct = !HWY_ARCH_X86 || HWY_TARGET == HWY_AVX3_DL;
constexpr int kIntegerTokens = kIsTuned ? kRegisters / 4 : 1;

using IntegerProduct = PanelProduct<IntegerChunk>;

// A part of a panel.
struct ByteChunk {
  std::array<Pair<Words>, kChunkCols / kQuadCols> quads;
  std::array<Pair<Floats>, kChunkCols / kPieceCols> scales, zeros;  // for each block
  int blocks, block_quads;
  bool has_zeros;
};

template <int Bits>
HWY_INLINE void decode_bytes(const PanelReader<Bits>& codes, int64_t first, int cols, int part, ByteChunk& to) {
  for (int col = 0; col < cols; col += kStretchCols) {
    const std::byte* stretch = codes.find(first + col, part);
    Pair<Words>* stored = &to.quads[col / kQuadCols];
    unrolled<kSteps>([&](auto step) BITMILL_INLINE_LAMBDA {
      codes.prefetch(first + col, part, step);
      typename PanelReader<Bits>::StepWords words;
      codes.load(stretch, step, words);
      unrolled<2 * kPieces>([&](auto i) BITMILL_INLINE_LAMBDA {
        const Words quad = PanelReader<Bits>::template quad<i / 2, i % 2>(words);
        stored[i / 2 * kSteps + step][i % 2] = Bits == 8 ? hn::Xor(quad, hn::Set(kWords, 0x80808080)) : quad;
      });
    });
  }
}

template <int Bits>
HWY_INLINE Ints add_dot_products(Words codes, Words x, Ints sums) {
  if constexpr (Bits == 4 && !HWY_ARCH_X86) {  // more Arm processors have the signed instruction
    return hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kSignedBytes, codes), hn::BitCast(kSignedBytes, x), sums);
  } else {
    return hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kBytes, codes), hn::BitCast(kSignedBytes, x), sums);
  }
}

// Adds the products of `Quads` quads from `first` on.
template <int Bits, int Quads, size_t Tokens>
HWY_INLINE void add_quads(std::array<Pair<Ints>, Tokens>& sums, const ByteChunk& chunk, const IntegerChunk* x,
                          ptrdiff_t first) {
  constexpr bool kIsNarrow = Bits == 4 && !kHasDotProduct;
  const hn::RebindToSigned<decltype(kHalves)> shorts;
  std::array<Pair<hn::Vec<decltype(shorts)>>, Tokens> narrow;
  unrolled<Quads>([&](auto quad) BITMILL_INLINE_LAMBDA {
    const Pair<Words> codes = {chunk.quads[first + quad][0], chunk.quads[first + quad][1]};
    unrolled<Tokens>([&](auto token) BITMILL_INLINE_LAMBDA {
      uint32_t four;
      hwy::CopyBytes<sizeof(four)>(&x[token].codes[(first + quad) * kQuadCols], &four);
      const Words values = hn::Set(kWords, four);
      unrolled<2>([&](auto side) BITMILL_INLINE_LAMBDA {
        if constexpr (kIsNarrow) {
          const auto products =
              hn::SatWidenMulPairwiseAdd(shorts, hn::BitCast(kBytes, codes[side]), hn::BitCast(kSignedBytes, values));
          // Nothing saturates. But a compiler would reorder plain sums, and run out of registers.
          narrow[token][side] = quad == 0 ? products : hn::SaturatedAdd(narrow[token][side], products);
        } else {
          sums[token][side] = add_dot_products<Bits>(codes[side], values, sums[token][side]);
        }
      });
    });
  });
  unrolled<kIsNarrow ? 2 * Tokens : 0>([&](auto i) BITMILL_INLINE_LAMBDA {
    sums[i / 2][i % 2] =
        hn::Add(sums[i / 2][i % 2], hn::WidenMulPairwiseAdd(kInts, narrow[i / 2][i % 2], hn::Set(shorts, 1)));
  });
}

// A block has `Quads` quads, or a multiple.
template <int Bits, int Quads, int Tokens>
HWY_INLINE void multiply_blocks(const ByteChunk& chunk, const IntegerChunk* x, PanelTotals* totals, int part) {
  for (int block = 0, quad = 0; block < chunk.blocks; ++block) {
    std::array<Pair<Ints>, Tokens> sums;
    unrolled<Tokens>([&](auto token) BITMILL_INLINE_LAMBDA {
      sums[token][0] = sums[token][1] = hn::Set(kInts, x[token].starts[block]);
    });
    const int end = quad + chunk.block_quads;
    do {
      add_quads<Bits, Quads>(sums, chunk, x, quad);
    } while ((quad += Quads) < end);
    const auto add = [&](auto has_zeros) BITMILL_INLINE_LAMBDA {
      unrolled<2 * Tokens>([&](auto i) BITMILL_INLINE_LAMBDA {
        constexpr int kToken = i / 2, kSide = i % 2;
        Floats sum = hn::ConvertTo(kFloats, sums[kToken][kSide]);
        if constexpr (has_zeros)
          sum = hn::NegMulAdd(chunk.zeros[block][kSide], hn::Set(kFloats, x[kToken].sums[block]), sum);
        add_scaled(totals_of(totals[kToken], part, kSide), hn::Mul(sum, hn::Set(kFloats, x[kToken].scales[block])),
                   chunk.scales[block][kSide]);
      });
    };
    chunk.has_zeros ? add(std::true_type{}) : add(std::false_type{});
  }
}

template <int Bits, int Quads>
HWY_NOINLINE void multiply_bytes(const IntegerProduct& product) {
  const PanelReader<Bits> codes(product.layout, product.packed, product.panel);
  std::array readers = scale_readers(product);
  ByteChunk chunk;
  chunk.has_zeros = product.layout.format.zeros != Zeros::none;
  const IntegerChunk* x = product.x;
  for (int64_t first = 0; first < product.layout.k; first += kChunkCols, x += product.chunk_stride) {
    const int cols = product.layout.k - first > kStretchCols ? kChunkCols : kStretchCols;
    chunk.block_quads = std::min(product.block, cols) / kQuadCols;
    for (int part = 0; part < kParts; ++part) {
      decode_bytes(codes, first, cols, part, chunk);
      chunk.blocks = 0;
      for (int col = 0; col < cols; col += product.block, ++chunk.blocks) {
        readers[part].move_to(first + col);
        readers[part].load_scales(chunk.scales[chunk.blocks]);
        if (chunk.has_zeros) readers[part].load_zeros(chunk.zeros[chunk.blocks]);
      }
      for_each_run<kIntegerTokens>(0, std::ssize(product.totals), [&](int64_t token, auto count) BITMILL_INLINE_LAMBDA {
        multiply_blocks<Bits, Quads, count>(chunk, x + token, &product.totals[token], part);
      });
    }
  }
}

inline void multiply_integers(const IntegerProduct& product) {
  if (product.layout.format.codes == Codes::int8) return multiply_bytes<8, kSteps>(product);
  product.block == kPieceCols ? multiply_bytes<4, kSteps>(product) : multiply_bytes<4, 2 * kSteps>(product);
}

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
