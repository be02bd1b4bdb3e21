// Reads a panel's scales and zero points. A scale block has the two of each pair of rows side by side.
#if defined(BITMILL_CPU_VECTOR_SCALES) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_SCALES
#undef BITMILL_CPU_VECTOR_SCALES
#else
#define BITMILL_CPU_VECTOR_SCALES
#endif

#include "cpu/vector/lanes.hpp"
#include "format/scales.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

// A pair's two bytes, in the halves of its word.
HWY_INLINE Words load_byte_pairs(const std::byte* slots, int part) {
  const hn::Rebind<uint8_t, decltype(kHalves)> bytes;
  return hn::BitCast(
      kWords, hn::PromoteTo(kHalves, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(slots) + 2 * part * kLanes)));
}

HWY_INLINE Pair<Words> split_halves(Words words) {
  return {hn::And(words, hn::Set(kWords, 0xffff)), hn::ShiftRight<16>(words)};
}

// Scales, or fractional zero points.
HWY_INLINE void load_floats(Scales type, const std::byte* slots, int part, Pair<Floats>& to) {
  const auto* words = reinterpret_cast<const uint32_t*>(slots);
  if (type == Scales::bf16) return widen_bf16s(hn::LoadU(kWords, words + part * kLanes), to[0], to[1]);
  if (type == Scales::f16) return widen_all_f16s(sort_halves(hn::LoadU(kWords, words + part * kLanes)), to[0], to[1]);
  if (type == Scales::f32) {
    const Words first = hn::LoadU(kWords, words + 2 * part * kLanes),
                second = hn::LoadU(kWords, words + (2 * part + 1) * kLanes);
    to[0] = hn::BitCast(kFloats, hn::ConcatEven(kWords, second, first));
    to[1] = hn::BitCast(kFloats, hn::ConcatOdd(kWords, second, first));
    return;
  }
  // Both kinds of byte fit a BF16. E8M0's byte 0 is the subnormal 2^-127.
  const auto bytes = hn::BitCast(kHalves, load_byte_pairs(slots, part));
  const auto bits = type == Scales::e4m3 ? hn::Add(hn::ShiftLeft<4>(bytes), hn::Set(kHalves, (127 - kE5m3Bias) << 7))
                                         : hn::Max(hn::ShiftLeft<7>(bytes), hn::Set(kHalves, 1 << 6));
  widen_bf16s(hn::BitCast(kWords, bits), to[0], to[1]);
}

// Walks along a panel's scale blocks.
class ScaleReader {
 public:
  HWY_INLINE ScaleReader(const Layout& layout, const std::byte* packed, int64_t panel, int part)
      : format_(layout.format),
        block_(packed + layout.scales_offset + panel * layout.groups * layout.scale_block_bytes),
        group_(layout.group),
        end_(layout.group),
        block_bytes_(layout.scale_block_bytes),
        zeros_offset_(layout.zeros_offset),
        part_(part) {}

  // The column may not lie before the last one, nor past the next group. Returns whether it starts a group.
  HWY_INLINE bool move_to(int64_t col) {
    constexpr int kAhead = 1024;
    if (col < end_) return false;
    end_ += group_;
    block_ += block_bytes_;
    __builtin_prefetch(block_ + kAhead);
    __builtin_prefetch(block_ + kAhead + 64);
    return true;
  }

  HWY_INLINE void load_scales(Pair<Floats>& to) const {
    if (format_.sharing != Sharing::block && !format_.is_dense()) return load_floats(format_.scales, block_, part_, to);
    uint32_t bits = 0;
    if (!format_.is_dense()) hwy::CopyBytes<sizeof(bits)>(block_, &bits);
    to[0] = to[1] = hn::Set(kFloats, decode_scale(format_.scales, bits));
  }

  // Integer zero points, or the format's fixed one.
  [[nodiscard]] HWY_INLINE Pair<Words> whole_zeros() const {
    if (format_.zeros == Zeros::none) {
      const Words middle = hn::Set(kWords, middle_code(format_.codes));
      return {middle, middle};
    }
    if (format_.codes == Codes::int8) return split_halves(load_byte_pairs(block_ + zeros_offset_, part_));
    const hn::Rebind<uint8_t, decltype(kWords)> bytes;
    const Words both = hn::PromoteTo(
        kWords, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(block_ + zeros_offset_) + part_ * kLanes));
    return {hn::And(both, hn::Set(kWords, 15)), hn::ShiftRight<4>(both)};
  }

  // Any zero points.
  HWY_INLINE void load_zeros(Pair<Floats>& to) const {
    if (format_.zeros == Zeros::fractional) return load_floats(format_.scales, block_ + zeros_offset_, part_, to);
    const Pair<Words> zeros = whole_zeros();
    to[0] = hn::ConvertTo(kFloats, hn::BitCast(kInts, zeros[0]));
    to[1] = hn::ConvertTo(kFloats, hn::BitCast(kInts, zeros[1]));
  }

 private:
  Format format_;
  const std::byte* block_;
  int64_t group_, end_;
  int block_bytes_, zeros_offset_, part_;
};

template <class Chunk, int... Parts>
HWY_INLINE std::array<ScaleReader, kParts> scale_readers(const PanelProduct<Chunk>& product,
                                                         std::integer_sequence<int, Parts...> /*all*/) {
  return {ScaleReader(product.layout, product.packed, product.panel, Parts)...};
}

// One for each part.
template <class Chunk>
HWY_INLINE std::array<ScaleReader, kParts> scale_readers(const PanelProduct<Chunk>& product) {
  return scale_readers(product, std::make_integer_sequence<int, kParts>{});
}

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
