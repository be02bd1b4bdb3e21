// Codes to floats, exactly: each less its zero point, in units of kUnit.
#if defined(BITMILL_CPU_VECTOR_FLOAT_DECODER) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_FLOAT_DECODER
#undef BITMILL_CPU_VECTOR_FLOAT_DECODER
#else
#define BITMILL_CPU_VECTOR_FLOAT_DECODER
#endif

#include "cpu/vector/panel.hpp"
#include "cpu/vector/scales.hpp"
#include "format/numbers.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

// Zero points come off in bytes, four columns at a time, unless a difference may not fit one. Those take `FloatZeros`.
template <Codes Kind, bool FloatZeros>
class FloatDecoder {
 public:
  using Reader = PanelReader<code_bits(Kind)>;
  using Zeros = Pair<Words>;  // floats, or a byte four times

  static constexpr bool kHasScales = code_bits(Kind) < 16;
  // A signed byte at the top of its word converts with no sign extension. FP4's are twice their values.
  static constexpr bool kIsByte = is_integer(Kind) || Kind == Codes::e2m1;
  static constexpr double kUnit =
      kIsByte && !FloatZeros ? (Kind == Codes::e2m1 ? 0x1p-25 : 0x1p-24) : (Kind == Codes::e4m3 ? kE4m3Unit : 1);

  static HWY_INLINE void load_zeros(const ScaleReader& reader, Zeros& to) {
    if constexpr (FloatZeros) {
      Pair<Floats> zeros;
      reader.load_zeros(zeros);
      to = {hn::BitCast(kWords, zeros[0]), hn::BitCast(kWords, zeros[1])};
    } else if constexpr (Kind == Codes::int4) {
      const Pair<Words> zeros = reader.whole_zeros();
      const Words lowest = hn::Dup128VecFromValues(kWords, 0, 0x04040404, 0x08080808, 0x0c0c0c0c);
      to = {hn::TableLookupBytes(zeros[0], lowest), hn::TableLookupBytes(zeros[1], lowest)};
    }
  }

  // Calls visit(piece, j, side, values) for the columns of a step, and zeros_of(piece) for a piece's zero points.
  // Neighbouring calls go to different sums, since a processor looks only a little way ahead for other work.
  template <class ZerosOf, class Visit>
  static HWY_INLINE void decode(const std::byte* stretch, ptrdiff_t step, const ZerosOf& zeros_of, const Visit& visit) {
    typename Reader::StepWords words;
    Reader::load(stretch, step, words);
    unrolled<2 * kQuadCols * kPieces>([&](auto i) BITMILL_INLINE_LAMBDA {
      constexpr int kSide = i % 2, kPiece = i / 2 % 2 * 2 + i / (4 * kQuadCols), kJ = i / 4 % kQuadCols;
      visit(kPiece, kJ, kSide, value<kPiece, kSide, kJ>(words, zeros_of(kPiece)[kSide]));
    });
  }

 private:
  static HWY_INLINE Words subtract_bytes(Words codes, Words zeros) {
    if constexpr (Kind == Codes::int8) return codes;
    if constexpr (Kind == Codes::int4)
      return hn::BitCast(kWords, hn::Sub(hn::BitCast(kBytes, codes), hn::BitCast(kBytes, zeros)));
    const auto doubled = hn::Dup128VecFromValues(kSignedBytes, 0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12);
    return hn::TableLookupBytes(doubled, codes);
  }

  // Byte From of each word, at byte To among zeros.
  template <int From, int To>
  static HWY_INLINE Floats convert_byte(Words bytes) {
    Words alone;
    if constexpr (From == To) {
      alone = hn::And(bytes, hn::Set(kWords, 0xffU << 8 * To));
    } else if constexpr (From + To == 3 && From * To == 0) {
      alone = To == 3 ? hn::ShiftLeft<24>(bytes) : hn::ShiftRight<24>(bytes);
    } else {
      constexpr uint32_t kPicks = (0x80808080 & ~(0xffU << 8 * To)) | From << 8 * To, kNext = 4U << 8 * To;
      alone = hn::TableLookupBytesOr0(
          bytes, hn::Dup128VecFromValues(kWords, kPicks, kPicks + kNext, kPicks + 2 * kNext, kPicks + 3 * kNext));
    }
    return hn::ConvertTo(kFloats, hn::BitCast(kInts, alone));
  }

  // The compiler keeps what a quad's four columns have in common.
  template <int Piece, int Side, int J>
  static HWY_INLINE Floats value(const Reader::StepWords& words, const Words& zeros) {
    if constexpr (kIsByte) {
      const Words codes = Reader::template quad<Piece, Side>(words);
      if constexpr (!FloatZeros) return convert_byte<J, 3>(subtract_bytes(codes, zeros));
      const Words plain = Kind == Codes::int8 ? hn::Xor(codes, hn::Set(kWords, 0x80808080)) : codes;
      return hn::Sub(convert_byte<J, 0>(plain), hn::BitCast(kFloats, zeros));
    } else {
      // Each half of a word is a column, of one side or with 8 bits of both.
      const Words word = words[Kind == Codes::e4m3 ? 2 * Piece + J % 2 : 4 * Piece + J % 2 * 2 + Side];
      Pair<Floats> columns;
      if constexpr (Kind == Codes::bf16) {
        widen_bf16s(word, columns[0], columns[1]);
      } else {
        const auto both = sort_halves(word);
        widen_all_f16s(Kind == Codes::f16 ? both : high_e4m3_as_f16(Side == 0 ? hn::ShiftLeft<8>(both) : both),
                       columns[0], columns[1]);
      }
      return columns[J / 2];
    }
  }
};

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
