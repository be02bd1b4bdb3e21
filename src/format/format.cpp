#include "format/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/matrix.hpp"
#include "format/scales.hpp"

namespace bitmill {
namespace {

// The formats whose names have no parameters, with their default scales.
struct FixedFormat {
  std::string_view name;
  Format format;
};
constexpr std::array kFixedFormats = {
    FixedFormat{"fp8-tensor", {.codes = Codes::e4m3, .scales = Scales::f32, .sharing = Sharing::tensor}},
    FixedFormat{"fp8-block",
                {.codes = Codes::e4m3, .scales = Scales::f32, .sharing = Sharing::block, .group = kBlockSide}},
    FixedFormat{"nvfp4", {.codes = Codes::e2m1, .scales = Scales::e4m3, .group = 16}},
    FixedFormat{"mxfp4", {.codes = Codes::e2m1, .scales = Scales::e8m0, .group = 32}},
};

// The others start with one of these, indexed by Codes.
constexpr std::array<std::string_view, 3> kPrefixes = {"int4-", "int8-", "fp8-"};
constexpr std::string_view kZerosSuffix = "-zeros";

[[noreturn]] void reject_name(std::string_view name) {
  reject("format \"", name.substr(0, 100), "\" is unknown; use int4-gG, int4-channel, int8-gG or int8-channel (each ",
         "also with -zeros), fp8-tensor, fp8-channel, fp8-gG, fp8-block, nvfp4 or mxfp4, where G is a group size of ",
         kMinGroup, " or more, as in int4-g128");
}

int32_t parse_group(std::string_view word, std::string_view name) {
  if (word == "channel") return 0;
  if (!word.starts_with('g')) reject_name(name);
  int32_t group = 0;
  const char* last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data() + 1, last, group);
  if (error != std::errc{} || end != last) reject_name(name);
  if (group < kMinGroup) {
    reject("format \"", name, "\" has a group of ", group, "; use ", kMinGroup, " or more, or -channel for whole rows");
  }
  return group;
}

Format parse_name(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  for (const FixedFormat& fixed : kFixedFormats) {
    if (lower == fixed.name) return fixed.format;
  }
  const auto* prefix = std::ranges::find_if(kPrefixes, [&](std::string_view word) { return lower.starts_with(word); });
  if (prefix == kPrefixes.end()) reject_name(name);

  Format format{.codes = static_cast<Codes>(prefix - kPrefixes.begin())};
  std::string_view rest = std::string_view(lower).substr(prefix->size());
  if (format.codes == Codes::e4m3) {
    format.scales = Scales::f32;
  } else if (rest.ends_with(kZerosSuffix)) {
    format.zeros = Zeros::integer;
    rest.remove_suffix(kZerosSuffix.size());
  }
  format.group = parse_group(rest, name);
  return format;
}

std::string describe(bitmill_dtype dtype) {
  return dtype_bytes(dtype) == 0 ? text("the unknown dtype ", dtype) : dtype_name(dtype);
}

Scales choose_scales(const Format& format, bitmill_dtype dtype) {
  if (dtype == BITMILL_DEFAULT_DTYPE || dtype == scale_dtype(format.scales)) return format.scales;
  const bool fixed = format.codes == Codes::e2m1;
  for (const Scales type : {Scales::f16, Scales::bf16, Scales::f32}) {
    if (!fixed && dtype == scale_dtype(type)) return type;
  }
  reject("scale_dtype is ", describe(dtype), ", which ", format_name(format), " does not take; use ",
         fixed ? dtype_name(scale_dtype(format.scales)) : "float16, bfloat16 or float32");
}

Zeros choose_zeros(const Format& format, bitmill_dtype dtype) {
  if (dtype == BITMILL_DEFAULT_DTYPE) return format.zeros;
  if (format.zeros == Zeros::none) {
    reject("zero_dtype is ", describe(dtype), " but ", format_name(format),
           " has no zero points; leave it unset, or use an integer format with -zeros");
  }
  if (dtype == BITMILL_U8) return Zeros::integer;
  if (dtype == scale_dtype(format.scales)) return Zeros::fractional;
  reject("zero_dtype is ", describe(dtype), "; use uint8 for integer zero points, or the scales' type (",
         dtype_name(scale_dtype(format.scales)), ") for fractional ones");
}

}  // namespace

Format parse_format(std::string_view name, bitmill_dtype scale_dtype, bitmill_dtype zero_dtype) {
  Format format = parse_name(name);
  format.scales = choose_scales(format, scale_dtype);
  format.zeros = choose_zeros(format, zero_dtype);
  return format;
}

std::string format_name(const Format& format) {
  for (const auto& [name, fixed] : kFixedFormats) {
    if (format.codes == fixed.codes && format.sharing == fixed.sharing && format.group == fixed.group) {
      return std::string(name);
    }
  }
  std::string name(kPrefixes.at(static_cast<size_t>(format.codes)));
  name += format.group == 0 ? "channel" : text("g", format.group);
  if (format.zeros != Zeros::none) name += kZerosSuffix;
  return name;
}

}  // namespace bitmill
