// How each producer arranges a layer's integer tensors. Adding a layout is one line in the table.
#pragma once

#include <bitmill/bitmill.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "format/import/fields.hpp"

namespace bitmill::layouts {

// How 1 was taken from the zero points before they were stored, which matters where one is 0.
enum class Lowered : uint8_t {
  nothing,
  each_field,   // a field wraps to all ones by itself
  whole_words,  // it also borrows from the next
  somehow       // either of those, or as in AutoGPTQ: it also overwrites the rest of its word with ones
};

// Sets of widths, in which bit b stands for b bits.
constexpr unsigned kAllWidths = 0b1'1111'1100, kByteDivisors = 0b1'0001'0100, kAwqWidths = 0b1111'0000;

// Packings are those of the tensors transposed so that they have a row per output.
struct Scheme {
  std::string_view name;
  bool transposed = true;  // the tensors have a column per output
  bitmill_dtype word = BITMILL_I32;
  Packing codes = Packing::across, zeros = Packing::down;
  Filling filling = Filling::stream;
  unsigned widths = kAllWidths;
  Lowered lowered = Lowered::nothing;
  bool pads_groups = false;  // rows are padded to whole groups, and not only to whole words
};

inline constexpr std::array kSchemes = {
    Scheme{.name = "gptq", .lowered = Lowered::somehow},
    Scheme{.name = "gptqmodel", .widths = kByteDivisors, .lowered = Lowered::whole_words},
    Scheme{.name = "gptq-masked", .lowered = Lowered::each_field},
    Scheme{.name = "gptq-v2"},
    Scheme{.name = "gptq-planar", .filling = Filling::planes},
    Scheme{.name = "awq", .codes = Packing::interleaved, .zeros = Packing::interleaved, .widths = kAwqWidths},
    Scheme{.name = "compressed-tensors", .transposed = false},
    Scheme{.name = "compressed-tensors-padded", .transposed = false, .filling = Filling::padded},
    Scheme{.name = "matmul-nbits",
           .transposed = false,
           .word = BITMILL_U8,
           .zeros = Packing::across,
           .widths = kByteDivisors,
           .pads_groups = true},
};

}  // namespace bitmill::layouts
