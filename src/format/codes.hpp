// The types of a weight's codes, a row for each. Packing, quantizing, slicing and the kernels' loaders follow from it.
#pragma once

#include <bitmill/bitmill.h>

#include <array>
#include <cstdint>
#include <type_traits>

namespace bitmill {

enum class Scales : uint8_t { f16, bf16, f32, e4m3, e8m0, none };

struct CodeType {
  const char* name;  // starts the names of its formats and of its kernels
  int bits;
  int exponent_bits;    // 0 for an integer. A float also has a sign, a bias as in IEEE 754, and subnormals
  int largest;          // the code of the largest finite value
  bitmill_dtype dtype;  // of a caller's codes, besides their bits in U8 or U4X2
  Scales scales;        // unless a format says otherwise
};

enum class Codes : uint8_t { int4, int8, e4m3, e2m1, bf16, f16 };

inline constexpr std::array kCodeTypes = {
    CodeType{"int4", 4, 0, 15, BITMILL_I8, Scales::bf16},
    CodeType{"int8", 8, 0, 255, BITMILL_I8, Scales::bf16},
    CodeType{"fp8", 8, 4, 0x7e, BITMILL_E4M3, Scales::f32},
    CodeType{"fp4", 4, 2, 7, BITMILL_U8, Scales::e4m3},
    CodeType{"bf16", 16, 8, 0x7f7f, BITMILL_BF16, Scales::none},
    CodeType{"fp16", 16, 5, 0x7bff, BITMILL_F16, Scales::none},
};

constexpr int kCodeTypeCount = kCodeTypes.size();

constexpr CodeType code_type(Codes codes) { return kCodeTypes[static_cast<int>(codes)]; }
constexpr int code_bits(Codes codes) { return code_type(codes).bits; }
constexpr bool is_integer(Codes codes) { return code_type(codes).exponent_bits == 0; }

// The zero point of a symmetric integer format, and 0 for floats.
constexpr int middle_code(Codes codes) { return is_integer(codes) ? 1 << (code_bits(codes) - 1) : 0; }

// Calls visit with `codes` as a std::integral_constant, for a loop that is compiled once for each type.
template <int Row = 0, class Visit>
constexpr auto with_codes(Codes codes, const Visit& visit) {
  if constexpr (Row + 1 < kCodeTypeCount) {
    if (static_cast<int>(codes) != Row) return with_codes<Row + 1>(codes, visit);
  }
  return visit(std::integral_constant<Codes, static_cast<Codes>(Row)>{});
}

}  // namespace bitmill
