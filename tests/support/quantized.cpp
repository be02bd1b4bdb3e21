#include "support/quantized.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/numbers.hpp"

namespace bitmill::tests {
namespace {

constexpr int64_t kAll = int64_t{1} << 40;

int64_t groups_of(int64_t count, int64_t group) { return (count + group - 1) / group; }

double code_value(Kind kind, uint8_t code) {
  static const Values e4m3 = make_grid(1, 256, [](int64_t, int64_t bits) { return decode(BITMILL_E4M3, bits); });
  if (kind == Kind::dense) return 1;
  if (kind == Kind::integer) return code;
  return kind == Kind::fp8 ? e4m3(0, code) : decode_e2m1(code);
}

uint8_t random_e4m3(Random& random) {
  const auto bits = static_cast<uint8_t>(random.bits());
  return (bits & 0x7f) == 0x7f ? bits - 1 : bits;  // never NaN
}

double random_scale(const Format& format, Random& random) {
  if (format.is_dense()) return rounded(format.scale_dtype, random.real(-1, 1));
  if (format.kind == Kind::nvfp4) return code_value(Kind::fp8, random_e4m3(random));
  if (format.kind == Kind::mxfp4) return std::ldexp(1.0, static_cast<int>(random.integer(-5, 0)));
  return rounded(format.scale_dtype, random.pick({-1, 1}) * random.real(0.5, 4) / (1 << format.bits));
}

double random_zero(const Format& format, Random& random) {
  const int codes = 1 << format.bits;
  if (!format.has_fractional_zeros()) return static_cast<double>(random.integer(0, codes - 1));
  return rounded(format.zero_dtype, random.real(-0.25 * codes, 1.25 * codes));
}

}  // namespace

Format::Format(std::string format_name, bitmill_dtype scales, bitmill_dtype zeros)
    : name(std::move(format_name)), scale_dtype(scales), zero_dtype(zeros) {
  if (name == "nvfp4" || name == "mxfp4") {
    kind = name == "nvfp4" ? Kind::nvfp4 : Kind::mxfp4;
    cols_per_scale = kind == Kind::nvfp4 ? 16 : 32;
    scale_dtype = kind == Kind::nvfp4 ? BITMILL_E4M3 : BITMILL_E8M0;
    return;
  }
  if (name == "bf16" || name == "fp16") {
    kind = Kind::dense;
    cols_per_scale = 1;
    scale_dtype = name == "bf16" ? BITMILL_BF16 : BITMILL_F16;
    return;
  }
  if (name.starts_with("fp8")) kind = Kind::fp8;
  if (!name.starts_with("int4")) bits = 8;
  if (scale_dtype == 0) scale_dtype = kind == Kind::fp8 ? BITMILL_F32 : BITMILL_BF16;
  if (zero_dtype == 0 && name.ends_with("-zeros")) zero_dtype = BITMILL_U8;
  const size_t group = name.find("-g");
  cols_per_scale = group == std::string::npos ? kAll : std::stoll(name.substr(group + 2));
  if (name == "fp8-tensor") rows_per_scale = kAll;
  if (name == "fp8-block") rows_per_scale = cols_per_scale = 128;
}

bool Format::may_be_rounded() const {
  return (kind == Kind::integer || kind == Kind::fp8) && (cols_per_scale != kAll || has_fractional_zeros());
}

bitmill_weight_spec Format::spec(int64_t n, int64_t k) const {
  return {sizeof(bitmill_weight_spec), name.c_str(), n, k, is_dense() ? 0 : scale_dtype, zero_dtype, 0};
}

std::ostream& operator<<(std::ostream& out, const Format& format) {
  return out << format.name << " (scales " << name_of(format.scale_dtype) << ", zeros " << name_of(format.zero_dtype)
             << ")";
}

const std::vector<Format>& common_formats() {
  static const std::vector<Format> formats = {
      {"int4-g128"}, {"int4-g32-zeros", BITMILL_F16}, {"int8-channel"}, {"fp8-block"}, {"nvfp4"}, {"mxfp4"}, {"bf16"},
      {"fp16"}};
  return formats;
}

const std::vector<Format>& varied_formats() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> all = {{"int4-g16", BITMILL_F32},
                               {"int4-g32"},
                               {"int4-g64-zeros", BITMILL_BF16, BITMILL_BF16},
                               {"int4-g100-zeros", BITMILL_F32, BITMILL_F32},
                               {"int4-g128-zeros"},
                               {"int4-channel-zeros", BITMILL_F16, BITMILL_F16},
                               {"int8-g17-zeros"},
                               {"int8-g32", BITMILL_F16},
                               {"int8-g128-zeros", BITMILL_F32},
                               {"int8-g128-zeros", BITMILL_F16, BITMILL_F16},
                               {"fp8-tensor"},
                               {"fp8-channel", BITMILL_BF16},
                               {"fp8-g48", BITMILL_F16},
                               {"fp8-g128"},
                               {"fp8-block", BITMILL_F16},
                               {"fp8-block", BITMILL_BF16}};
    all.insert(all.end(), common_formats().begin(), common_formats().end());
    return all;
  }();
  return formats;
}

Format random_format(Random& random) {
  if (random.one_in(10)) return {random.pick({"bf16", "fp16"})};
  const std::string family = random.pick({"int4", "int4", "int4", "int8", "int8", "fp8", "fp8", "nvfp4", "mxfp4"});
  if (family.ends_with("fp4")) return {family};
  const bitmill_dtype scales = random.pick({BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  const int64_t group = random.one_in(3) ? random.integer(16, 300) : random.pick({16, 32, 64, 96, 128, 128, 256, 512});
  const std::string name = family + (random.one_in(6) ? "-channel" : "-g" + std::to_string(group));
  if (family == "fp8") return {random.pick<std::string>({name, name, "fp8-block", "fp8-tensor"}), scales};
  if (random.one_in(3)) return {name, scales};
  return {name + "-zeros", scales, random.one_in(2) ? scales : BITMILL_U8};
}

std::vector<double> Quantized::row(int64_t index) const {
  const int64_t scale_row = index / format.rows_per_scale;
  const double factor = global.empty() ? 1 : global(global.rows == 1 ? 0 : index, 0);
  const double middle = format.kind == Kind::integer ? 1 << (format.bits - 1) : 0;
  std::vector<double> result(k());
  for (int64_t group = 0, col = 0; col < k(); ++group) {
    const double zero = zeros.empty() ? middle : zeros(scale_row, group);
    for (const int64_t end = std::min(col + format.cols_per_scale, k()); col < end; ++col) {
      const double scaled = (code_value(format.kind, codes(index, col)) - zero) * scales(scale_row, group);
      result[col] = global_divides ? scaled / factor : scaled * factor;
    }
  }
  return result;
}

Values Quantized::values() const {
  Values result(n(), k());
  for (int64_t index = 0; index < n(); ++index) std::ranges::copy(row(index), &result(index, 0));
  return result;
}

Quantized uniform_weight(const Format& format, int64_t n, int64_t k, uint8_t code, double scale) {
  Quantized weight{
      format, {n, k, code}, {groups_of(n, format.rows_per_scale), groups_of(k, format.cols_per_scale), scale}};
  if (format.zero_dtype != 0) weight.zeros = Values(weight.scales.rows, weight.scales.cols, 1 << (format.bits - 1));
  return weight;
}

Quantized random_weight(const Format& format, int64_t n, int64_t k, Random& random) {
  Quantized weight = uniform_weight(format, n, k, 0, 1);
  for (uint8_t& code : weight.codes.cells) {
    code = format.kind == Kind::fp8 ? random_e4m3(random) : random.bits() >> (64 - format.bits);
  }
  for (double& scale : weight.scales.cells) scale = random_scale(format, random);
  for (double& zero : weight.zeros.cells) zero = random_zero(format, random);
  if (format.kind == Kind::nvfp4) {
    weight.global_divides = random.one_in(2);
    weight.global = make_grid(random.one_in(2) ? 1 : n, 1, [&](int64_t, int64_t) {
      const double divisor = random.real(100, 1000);
      return rounded(BITMILL_F32, weight.global_divides ? divisor : 1 / divisor);
    });
  }
  return weight;
}

void spread_scales(Quantized& weight, int64_t row) {
  if (weight.format.kind == Kind::nvfp4 || weight.format.is_dense() || weight.scales.cols < 2) return;
  const bool is_f16 = weight.format.scale_dtype == BITMILL_F16;
  weight.scales(row / weight.format.rows_per_scale, 0) = is_f16 ? 0x1p-24 : 0x1p-100;
  weight.scales(row / weight.format.rows_per_scale, 1) = is_f16 ? 64 : 1;
}

}  // namespace bitmill::tests
