#include "format/format.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/matrix.hpp"
#include "base/words.hpp"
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

constexpr std::string_view kZerosSuffix = "-zeros";

// Whether its formats are named for their groups, as "int4-g128" is. Their scales may be of any float type.
constexpr bool has_any_group(const CodeType& type) { return scale_bytes(type.scales) > 1; }

[[noreturn]] void reject_name(std::string_view name) {
  std::string known;
  for (const CodeType& type : kCodeTypes) {
    if (type.scales == Scales::none) known += text(type.name, ", ");
    if (has_any_group(type)) known += text(type.name, "-gG, ", type.name, "-channel, ");
  }
  for (const FixedFormat& fixed : kFixedFormats) known += text(fixed.name, ", ");
  reject("format \"", name.substr(0, 100), "\" is unknown; use one of ", known, "where G is a group size of ",
         kMinGroup, " or more, as in int4-g128. Integer formats also come with -zeros");
}

int32_t parse_group(std::string_view word, std::string_view name) {
  if (word == "channel") return 0;
  const std::optional<int> group = word.starts_with('g') ? parse_int(word.substr(1)) : std::nullopt;
  if (!group) reject_name(name);
  if (*group < kMinGroup) {
    reject("format \"", name, "\" has a group of ", *group, "; use ", kMinGroup,
           " or more, or -channel for whole rows");
  }
  return *group;
}

Format parse_name(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const FixedFormat& fixed : kFixedFormats) {
    if (lower == fixed.name) return fixed.format;
  }
  const auto* type = std::ranges::find_if(kCodeTypes, [&](const CodeType& each) {
    return has_any_group(each) ? lower.starts_with(text(each.name, '-'))
                               : each.scales == Scales::none && lower == each.name;
  });
  if (type == kCodeTypes.end()) reject_name(name);
  Format format{.codes = static_cast<Codes>(type - kCodeTypes.begin()), .scales = type->scales};
  if (format.is_dense()) return format;
  std::string_view rest = std::string_view(lower).substr(lower.find('-') + 1);
  if (is_integer(format.codes) && rest.ends_with(kZerosSuffix)) {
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
  if (format.is_dense()) {
    reject("scale_dtype is ", describe(dtype), " but ", format_name(format), " has no scales; leave it unset");
  }
  const bool fixed = !has_any_group(code_type(format.codes));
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
  std::string name = code_type(format.codes).name;
  if (!format.is_dense()) name += format.group == 0 ? "-channel" : "-g" + std::to_string(format.group);
  if (format.zeros != Zeros::none) name += kZerosSuffix;
  return name;
}

}  // namespace bitmill
