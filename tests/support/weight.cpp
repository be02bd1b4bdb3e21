#include "support/weight.hpp"

#include <numeric>

#include "support/status.hpp"

namespace bitmill::tests {
namespace {

Values as_values(const Grid<uint8_t>& codes) {
  return make_grid(codes.rows, codes.cols, [&](int64_t row, int64_t col) { return codes(row, col); });
}

}  // namespace

Sources::Sources(const Quantized& weight, int device, const Placement& placement)
    : codes_(device, BITMILL_U8, as_values(weight.codes), placement),
      scales_(device, weight.format.scale_dtype, weight.scales, placement),
      zeros_(device, weight.format.zero_dtype, weight.zeros, placement),
      global_(device, BITMILL_F32, weight.global, placement),
      global_divides_(weight.global_divides),
      is_dense_(weight.format.is_dense()) {}

bitmill_codes Sources::codes() const {
  auto codes = sized<bitmill_codes>();
  codes.codes = is_dense_ ? scales_.matrix() : codes_.matrix();
  codes.scales = is_dense_ ? nullptr : scales_.matrix();
  codes.zeros = zeros_.optional();
  (global_divides_ ? codes.global_divisor : codes.global_scale) = global_.optional();
  return codes;
}

Weight::Weight(int device, const Format& format, int64_t n, int64_t k, void* buffer, size_t buffer_bytes)
    : Weight(device, format.spec(n, k), buffer, buffer_bytes) {}

Weight::Weight(int device, const bitmill_found_spec& found)
    : Weight(device, bitmill_weight_spec{sizeof(bitmill_weight_spec), found.format, found.n, found.k, found.scale_dtype,
                                         found.zero_dtype, found.gathered_k}) {}

Weight::Weight(int device, const bitmill_weight_spec& spec, void* buffer, size_t buffer_bytes) {
  bitmill_weight* handle = nullptr;
  check(bitmill_weight_create(&spec, device, buffer, buffer_bytes, &handle));
  handle_.reset(handle);
}

Weight::Weight(int device, const Quantized& values) : Weight(device, values.format, values.n(), values.k()) {
  pack(values);
}

Weight::Weight(const bitmill_weight_info& other, int device, void* bytes) {
  const bitmill_weight_spec spec{sizeof(spec),      other.format,     other.n,         other.k,
                                 other.scale_dtype, other.zero_dtype, other.gathered_k};
  bitmill_weight* handle = nullptr;
  check(bitmill_weight_attach(&spec, device, bytes, other.bytes, &handle));
  handle_.reset(handle);
}

bitmill_weight_info Weight::info() const {
  auto info = sized<bitmill_weight_info>();
  check(bitmill_weight_get_info(get(), &info));
  return info;
}

Values Weight::dequantize() const {
  const Tensor out(BITMILL_CPU, BITMILL_F32, info().n, info().k);
  check(bitmill_weight_dequantize(get(), out.matrix(), nullptr));
  return out.read();
}

size_t Weight::workspace_bytes(int64_t max_m) const {
  size_t bytes = 0;
  check(bitmill_workspace_bytes(get(), max_m, &bytes));
  return bytes;
}

void Weight::pack(const Quantized& values, void* stream) const { check(try_pack(Sources(values).codes(), stream)); }

Values random_map(int64_t k, int64_t stored, Random& random) {
  Values map(1, stored, -1);
  std::iota(map.cells.begin(), map.cells.begin() + k, 0);
  for (int64_t col = 1; col < stored; ++col) std::swap(map(0, col), map(0, random.integer(0, col)));
  return map;
}

Weight gathered_weight(int device, const Quantized& stored, const Values& map, int64_t k) {
  bitmill_weight_spec spec = stored.format.spec(stored.n(), k);
  spec.gathered_k = stored.k();
  Weight weight(device, spec);
  const Sources sources(stored);
  const Tensor columns(device, BITMILL_I32, map, {.step = 2});
  bitmill_codes codes = sources.codes();
  codes.columns = columns.matrix();
  check(weight.try_pack(codes));
  return weight;
}

Values dequantized(const Quantized& weight) {
  Values values = weight.values();
  for (double& value : values.cells) value = static_cast<float>(value);
  return values;
}

}  // namespace bitmill::tests
