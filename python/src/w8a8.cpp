// FP8 products on unpacked tensors, and the quantizer of their activations.
#include <nanobind/stl/string.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "view.hpp"

namespace bitmill::python {
namespace {

constexpr const char* kE4m3 = "float8_e4m3fn";

void require_type(const View& view, const char* name, std::initializer_list<std::string_view> allowed) {
  if (std::ranges::find(allowed, view.dtype) != allowed.end()) return;
  std::string choices;
  for (const std::string_view type : allowed) choices.append(choices.empty() ? "" : " or ").append(type);
  bad_type(name + (" has type " + view.dtype) + "; pass " + choices);
}

void require_output(const View& out, const std::string& name, const Extents& shape) {
  if (out.shape != shape) bad_value(name + " has shape " + to_text(out.shape) + "; pass shape " + to_text(shape));
  if (!out.writable) {
    bad_value(name + " cannot be written in place; pass a writable, aligned array in native byte order");
  }
}

// A launch is over sooner than another thread would give the GIL back.
template <class Call>
void run_on(int32_t device, const Call& call) {
  std::optional<nb::gil_scoped_release> without_gil;
  if (device == BITMILL_CPU) without_gil.emplace();
  check(call());
}

// Rejects factors that do not suit each other, before anything is allocated for their product.
Extents product_shape(const View& a, const View& b) {
  require_type(a, "a", {kE4m3, "uint8"});
  require_type(b, "b", {kE4m3, "uint8"});
  if (a.shape.empty() || b.shape.size() != 2 || b.shape[0] != a.shape.back()) {
    bad_value("a has shape " + to_text(a.shape) + " and b has shape " + to_text(b.shape) +
              "; pass a as [..., K] and b as [K, N], the transpose of a weight");
  }
  Extents shape = a.shape;
  shape.back() = b.shape[1];
  return shape;
}

void scaled_mm(const View& a, const View& b, const View& scale_a, const View& scale_b, const View& out,
               const View* bias, bool fast_accumulation, const std::string& schedule, bool dependent_launch,
               uintptr_t stream) {
  const Extents shape = product_shape(a, b);
  require_type(scale_a, "scale_a", {"float32"});
  require_type(scale_b, "scale_b", {"float32"});
  require_output(out, "out", shape);
  if (bias != nullptr) require_type(*bias, "bias", {out.dtype});
  const bitmill_matrix a_matrix = a.matrix("a"), b_matrix = b.matrix("b"), y = out.matrix("out");
  const bitmill_matrix a_scales = scale_a.matrix("scale_a"), b_scales = scale_b.matrix("scale_b");
  const OptionalMatrix bias_matrix(bias, "bias");
  auto options = sized<bitmill_scaled_mm_options>();
  options.bias = bias_matrix.get();
  options.stream = pointer(stream);
  options.schedule = schedule.empty() ? nullptr : schedule.c_str();
  options.no_dependent_launch = dependent_launch ? 0 : 1;
  options.fast_accumulation = fast_accumulation ? 1 : 0;
  run_on(a.device, [&] { return bitmill_scaled_mm(&a_matrix, &b_matrix, &a_scales, &b_scales, &y, &options); });
}

// Rejects an x that cannot be quantized. The library judges the group.
Extents scales_shape(const View& x, int64_t group) {
  if (x.device == BITMILL_CPU) {
    require_type(x, "x", {"float16", "bfloat16", "float32"});
  } else {
    require_type(x, "x", {"float16", "bfloat16"});
  }
  if (x.shape.empty()) bad_value("x has shape (); pass x as [..., K]");
  Extents shape = x.shape;
  shape.back() = group > 0 ? shape.back() / group + (shape.back() % group != 0 ? 1 : 0) : 1;
  return shape;
}

void quantize_activations(const View& x, const View& out, const View* out_scales, int64_t group,
                          const View* static_scale, bool dependent_launch, uintptr_t stream) {
  const Extents shape = scales_shape(x, group);
  require_type(out, "out", {kE4m3, "uint8"});
  require_output(out, "out", x.shape);
  if (static_scale != nullptr) require_type(*static_scale, "static_scale", {"float32"});
  if (out_scales != nullptr) {
    require_type(*out_scales, "out_scales", {"float32"});
    require_output(*out_scales, "out_scales", shape);
  }
  const bitmill_matrix values = x.matrix("x"), codes = out.matrix("out");
  const OptionalMatrix computed(out_scales, "out_scales"), given(static_scale, "static_scale");
  auto options = sized<bitmill_activation_options>();
  options.group = group;
  options.static_scale = given.get();
  options.stream = pointer(stream);
  options.no_dependent_launch = dependent_launch ? 0 : 1;
  run_on(x.device, [&] { return bitmill_quantize_activations(&values, &codes, computed.get(), &options); });
}

}  // namespace

void bind_w8a8(nb::module_& module) {
  using namespace nb::literals;
  module.def("scaled_mm_shape", [](const View& a, const View& b) { return to_tuple(product_shape(a, b)); });
  module.def("scaled_mm", scaled_mm, "a"_a, "b"_a, "scale_a"_a, "scale_b"_a, "out"_a, "bias"_a.none(),
             "fast_accumulation"_a, "schedule"_a, "dependent_launch"_a, "stream"_a);
  module.def("activation_scales_shape", [](const View& x, int64_t group) { return to_tuple(scales_shape(x, group)); });
  module.def("quantize_activations", quantize_activations, "x"_a, "out"_a, "out_scales"_a.none(), "group"_a,
             "static_scale"_a.none(), "dependent_launch"_a, "stream"_a);
}

}  // namespace bitmill::python
