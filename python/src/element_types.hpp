// The element types that arrays may have, by their names in NumPy and torch.
#pragma once

#include <nanobind/ndarray.h>

#include <array>
#include <string>
#include <string_view>

#include "binding.hpp"

namespace bitmill::python {

struct ElementType {
  std::string_view name;
  bitmill_dtype dtype;  // 0 for types that serve only as raw memory, or that Python converts first
  nb::dlpack::dtype dlpack;

  [[nodiscard]] constexpr size_t bytes() const { return size_t{dlpack.bits} * dlpack.lanes / 8; }
};

constexpr nb::dlpack::dtype dlpack_type(nb::dlpack::dtype_code code, uint8_t bits, uint16_t lanes = 1) {
  return {static_cast<uint8_t>(code), bits, lanes};
}

inline constexpr auto kElementTypes = [] {
  using enum nb::dlpack::dtype_code;
  return std::array{
      ElementType{"bfloat16", BITMILL_BF16, dlpack_type(Bfloat, 16)},
      ElementType{"float16", BITMILL_F16, dlpack_type(Float, 16)},
      ElementType{"float32", BITMILL_F32, dlpack_type(Float, 32)},
      ElementType{"uint8", BITMILL_U8, dlpack_type(UInt, 8)},
      ElementType{"int8", BITMILL_I8, dlpack_type(Int, 8)},
      ElementType{"float8_e4m3fn", BITMILL_E4M3, dlpack_type(Float8_E4M3FN, 8)},
      ElementType{"float8_e8m0fnu", BITMILL_E8M0, dlpack_type(Float8_E8M0FNU, 8)},
      ElementType{"float4_e2m1fn_x2", BITMILL_U4X2, dlpack_type(Float4_E2M1FN, 4, 2)},
      ElementType{"float64", 0, dlpack_type(Float, 64)},
      ElementType{"int16", 0, dlpack_type(Int, 16)},
      ElementType{"int32", BITMILL_I32, dlpack_type(Int, 32)},
      ElementType{"int64", 0, dlpack_type(Int, 64)},
      ElementType{"uint16", 0, dlpack_type(UInt, 16)},
      ElementType{"uint32", BITMILL_I32, dlpack_type(UInt, 32)},
      ElementType{"uint64", 0, dlpack_type(UInt, 64)},
  };
}();

// Null if there is none of that name.
inline const ElementType* find_type(std::string_view name) {
  for (const ElementType& type : kElementTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

// The ABI's code for a type given by name in `argument`. An empty name asks for the default.
inline bitmill_dtype named_dtype(const std::string& name, const std::string& argument) {
  if (name.empty()) return BITMILL_DEFAULT_DTYPE;
  const ElementType* type = find_type(name);
  if (type == nullptr || type->dtype == 0) {
    bad_value(argument + " is " + name + ", which bitmill does not use; pass a type such as float16 or bfloat16");
  }
  return type->dtype;
}

inline std::string type_name(bitmill_dtype dtype) { return dtype == BITMILL_DEFAULT_DTYPE ? "" : dtype_name(dtype); }

}  // namespace bitmill::python
