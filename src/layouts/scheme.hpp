// How each producer arranges a layer's integer tensors. Adding a layout is one line in the table.
#pragma once

#include <bitmill/bitmill.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "layouts/fields.hpp"

namespace bitmill::layouts {

// What was taken from the zero points before they were stored.
enum class Lowered : uint8_t { nothing, each_field, whole_words };

// Packings are those of the tensors turned so that they have a row per output.
struct Scheme {
  std::string_view name;
  bool transposed;  // the tensors have a column per output
  bitmill_dtype word;
  Packing codes, zeros;
  Lowered lowered = Lowered::nothing;
  bool pads_groups = false;  // rows are padded to whole groups, and not only to whole words
};

inline constexpr std::array kSchemes = {
    Scheme{"gptq", true, BITMILL_I32, Packing::across, Packing::down, Lowered::each_field},
    Scheme{"gptqmodel", true, BITMILL_I32, Packing::across, Packing::down, Lowered::whole_words},
    Scheme{"gptq-v2", true, BITMILL_I32, Packing::across, Packing::down},
    Scheme{"awq", true, BITMILL_I32, Packing::interleaved, Packing::interleaved},
    Scheme{"compressed-tensors", false, BITMILL_I32, Packing::across, Packing::down},
    Scheme{"matmul-nbits", false, BITMILL_U8, Packing::across, Packing::across, Lowered::nothing, true},
};

}  // namespace bitmill::layouts
