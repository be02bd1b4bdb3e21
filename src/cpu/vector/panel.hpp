// Reads a panel's codes, with a pair of rows in each lane.
//
// A slab has 64 bytes for each pair: four vectors of four words. Step t of a stretch of 64 columns takes vector t of
// every pair, and so has a quad of columns from each of the stretch's four pieces: 2t, 2t + 8, 2t + 1 and 2t + 9.
#if defined(BITMILL_CPU_VECTOR_PANEL) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_PANEL
#undef BITMILL_CPU_VECTOR_PANEL
#else
#define BITMILL_CPU_VECTOR_PANEL
#endif

#include "cpu/vector/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

constexpr int kStretchCols = 64, kPieces = kStretchCols / kPieceCols, kSteps = 4, kQuadCols = 4;

// Within the stretch.
constexpr ptrdiff_t quad_col(int piece, ptrdiff_t step, int j) {
  return 2 * step + (piece * kPieceCols + j % 2 * 8 + j / 2);
}

template <int Bits>
class PanelReader {
 public:
  HWY_INLINE PanelReader(const Layout& layout, const std::byte* packed, int64_t panel)
      : start_(packed + panel * layout.k_tiles * 2 * kTileBytes) {}

  // Where the stretch from this column on starts for a part.
  [[nodiscard]] HWY_INLINE const std::byte* find(int64_t col, int part) const {
    const int pair = part * kLanes;
    return start_ + (col / kTileCols * 2 + pair / 8) * kTileBytes + col % kTileCols / kStretchCols * kSlabBytes +
           pair % 8 * kPairBytes;
  }

  // The processor's own prefetchers stop at the end of each page. Each step of each part asks for its share.
  HWY_INLINE void prefetch(int64_t col, int part, ptrdiff_t step) const {
    constexpr int kAhead = 8192, kLine = 64, kShare = kPanelRows * kStretchCols * Bits / 8 / (kParts * kSteps);
    const std::byte* first = start_ + col * (kPanelRows * Bits / 8) + (part * kSteps + step) * kShare + kAhead;
    unrolled<kShare / kLine>([&](auto line) BITMILL_INLINE_LAMBDA { __builtin_prefetch(first + line * kLine); });
  }

  // A piece has Bits / 4 of a step's words.
  using StepWords = std::array<Words, Bits>;

  static HWY_INLINE void load(const std::byte* stretch, ptrdiff_t step, StepWords& words) {
    unrolled<Bits / 4>(
        [&](auto slab) BITMILL_INLINE_LAMBDA { transpose(stretch + slab * kSlabBytes + step * 16, &words[4 * slab]); });
  }

  // A piece's quad of 4-bit or 8-bit codes, with a byte for each.
  template <int Piece, int Side>
  static HWY_INLINE Words quad(const StepWords& words) {
    if constexpr (Bits == 4) {
      return hn::And(Side == 0 ? words[Piece] : hn::ShiftRight<4>(words[Piece]), hn::Set(kWords, 0x0f0f0f0f));
    } else {
      const Words even = hn::Set(kWords, 0x00ff00ff), first = words[2 * Piece], second = words[2 * Piece + 1];
      return Side == 0 ? hn::BitwiseIfThenElse(even, first, hn::ShiftLeft<8>(second))
                       : hn::BitwiseIfThenElse(even, hn::ShiftRight<8>(first), second);
    }
  }

 private:
  static constexpr int kTileCols = Bits == 4 ? 128 : 64, kTileBytes = kTileRows * kTileCols * Bits / 8;
  static constexpr int kPairBytes = kSlabBytes / 8;

  // The same vector of every fourth pair.
  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> gather(Tag tag, const std::byte* from) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
      return hn::LoadU(tag, reinterpret_cast<const uint32_t*>(from));
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(tag, gather(half, from + (hn::MaxLanes(Tag()) == 8 ? 4 * kPairBytes : kTileBytes)),
                         gather(half, from));
    }
  }

  static HWY_INLINE void transpose(const std::byte* from, Words* words) {
    const hn::Repartition<uint64_t, decltype(kWords)> wide;
    const Words a = gather(kWords, from), b = gather(kWords, from + kPairBytes);
    const Words c = gather(kWords, from + 2 * kPairBytes), d = gather(kWords, from + 3 * kPairBytes);
    const auto ab_low = hn::BitCast(wide, hn::InterleaveLower(kWords, a, b));
    const auto ab_high = hn::BitCast(wide, hn::InterleaveUpper(kWords, a, b));
    const auto cd_low = hn::BitCast(wide, hn::InterleaveLower(kWords, c, d));
    const auto cd_high = hn::BitCast(wide, hn::InterleaveUpper(kWords, c, d));
    words[0] = hn::BitCast(kWords, hn::InterleaveLower(wide, ab_low, cd_low));
    words[1] = hn::BitCast(kWords, hn::InterleaveUpper(wide, ab_low, cd_low));
    words[2] = hn::BitCast(kWords, hn::InterleaveLower(wide, ab_high, cd_high));
    words[3] = hn::BitCast(kWords, hn::InterleaveUpper(wide, ab_high, cd_high));
  }

  const std::byte* start_;
};

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
