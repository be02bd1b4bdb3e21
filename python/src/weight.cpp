// Making, filling and multiplying by weights.
#include "weight.hpp"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <optional>

namespace bitmill::python {

bitmill_weight_spec Spec::to_abi() const {
  auto spec = sized<bitmill_weight_spec>();
  spec.format = format.c_str();
  spec.n = n;
  spec.k = k;
  spec.scale_dtype = named_dtype(scale_dtype, "scale_dtype");
  spec.zero_dtype = named_dtype(zero_dtype, "zero_dtype");
  spec.gathered_k = gathered_k;
  return spec;
}

Spec spec_of(const bitmill_found_spec& found) {
  return {found.format,    found.n, found.k, dtype_name(found.scale_dtype), dtype_name(found.zero_dtype),
          found.gathered_k};
}

Weight::Weight(const Spec& spec, int32_t device, const View* buffer) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  void* data = nullptr;
  size_t bytes = 0;
  if (buffer != nullptr) {
    bytes = buffer->raw_bytes("buffer", device);
    // An empty tensor's address is null, which would ask the library to allocate.
    if (bytes == 0) bad_value("buffer is empty; pass one of weight_bytes() bytes");
    data = pointer(buffer->address);
    buffer_owner_ = buffer->owner;
  }
  bitmill_weight* made = nullptr;
  {
    const nb::gil_scoped_release without_gil;
    check(bitmill_weight_create(&abi_spec, device, data, bytes, &made));
  }
  handle_.reset(made);
  check(bitmill_weight_get_info(made, &info_));
}

namespace {

size_t weight_bytes(const Spec& spec) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  size_t bytes = 0;
  check(bitmill_weight_bytes(&abi_spec, &bytes));
  return bytes;
}

Spec own_spec(const Weight& weight) {
  const bitmill_weight_info& info = weight.info();
  return {info.format, info.n, info.k, dtype_name(info.scale_dtype), dtype_name(info.zero_dtype), info.gathered_k};
}

void quantize(const Weight& weight, const View& dense, uintptr_t stream) {
  const bitmill_matrix matrix = dense.matrix("dense");
  const nb::gil_scoped_release without_gil;
  check(bitmill_weight_quantize(weight.handle(), &matrix, pointer(stream)));
}

// Calls bitmill_weight_pack or bitmill_weight_unpack.
template <auto kCall>
void with_codes(const Weight& weight, const View& codes, bool packed, const View& scales, const View* zeros,
                const View* global_scale, const View* global_divisor, const View* columns, uintptr_t stream) {
  bitmill_matrix code_matrix = codes.matrix("codes");
  if (packed) code_matrix.dtype = BITMILL_U4X2;
  const bitmill_matrix scale_matrix = scales.matrix("scales");
  const OptionalMatrix zero_matrix(zeros, "zeros");
  const OptionalMatrix multiplier(global_scale, "global_scale");
  const OptionalMatrix divisor(global_divisor, "global_divisor");
  const bitmill_matrix map = columns == nullptr ? bitmill_matrix{} : columns->integer_matrix("columns");
  auto parts = sized<bitmill_codes>();
  parts.codes = &code_matrix;
  parts.scales = &scale_matrix;
  parts.zeros = zero_matrix.get();
  parts.global_scale = multiplier.get();
  parts.global_divisor = divisor.get();
  parts.columns = columns == nullptr ? nullptr : &map;
  const nb::gil_scoped_release without_gil;
  check(kCall(weight.handle(), &parts, pointer(stream)));
}

void copy_from(const Weight& weight, const Weight& source, uintptr_t stream) {
  const nb::gil_scoped_release without_gil;
  check(bitmill_weight_copy(weight.handle(), source.handle(), pointer(stream)));
}

void dequantize(const Weight& weight, const View& out, uintptr_t stream) {
  const bitmill_matrix matrix = out.matrix("out");
  const nb::gil_scoped_release without_gil;
  check(bitmill_weight_dequantize(weight.handle(), &matrix, pointer(stream)));
}

size_t workspace_bytes(const Weight& weight, int64_t max_m, bool fp8_activations) {
  size_t bytes = 0;
  check((fp8_activations ? bitmill_fp8_workspace_bytes : bitmill_workspace_bytes)(weight.handle(), max_m, &bytes));
  return bytes;
}

// The shape of the product. Rejects an x that does not suit the weight, before anything is allocated for it.
Extents product_shape(const Weight& weight, const View& x) {
  const bitmill_weight_info& info = weight.info();
  if (x.device != info.device) {
    bad_value("x is on " + device_name(x.device) + " and w is on " + device_name(info.device) +
              "; move one of them, as with w.to(\"" + device_name(x.device) + "\")");
  }
  const bool on_cpu = x.device == BITMILL_CPU;
  if (x.dtype != "bfloat16" && x.dtype != "float16" && !(on_cpu && x.dtype == "float32")) {
    bad_type("x has type " + x.dtype + "; convert it to " +
             (on_cpu ? "float16, bfloat16 or float32" : "float16 or bfloat16"));
  }
  if (x.shape.empty() || x.shape.back() != info.k) {
    bad_value("x has shape " + to_text(x.shape) + " and w has shape " + to_text({info.n, info.k}) +
              "; pass an x whose last dimension is " + std::to_string(info.k));
  }
  Extents shape = x.shape;
  shape.back() = info.n;
  return shape;
}

void require_type_of_x(const View& view, const char* name, const View& x) {
  if (view.dtype != x.dtype) bad_type(name + (" has type " + view.dtype) + "; pass x's type, " + x.dtype);
}

void check_operands(const Weight& weight, const View& x, const View& out, const View* bias) {
  const Extents shape = product_shape(weight, x);
  require_type_of_x(out, "out", x);
  if (out.shape != shape) bad_value("out has shape " + to_text(out.shape) + "; pass shape " + to_text(shape));
  if (!out.writable) {
    bad_value("out cannot be written in place; pass a writable, aligned array in native byte order");
  }
  if (bias == nullptr) return;
  require_type_of_x(*bias, "bias", x);
  const int64_t n = weight.info().n;
  if (bias->shape != Extents{n} && bias->shape != Extents{1, n}) {
    bad_value("bias has shape " + to_text(bias->shape) + "; pass shape " + to_text({n}));
  }
}

void check_activation_scale(const View& scale) {
  if (scale.dtype != "float32") {
    bad_type("activation_scale has type " + scale.dtype + "; convert it to float32, or pass a number");
  }
  if (std::ranges::any_of(scale.shape, [](int64_t size) { return size != 1; })) {
    bad_value("activation_scale has shape " + to_text(scale.shape) +
              "; pass one value for all of x, or leave it out for computed scales");
  }
}

void fp8_matmul(const Weight& weight, const View& x, const View& out, const View* bias, const View* workspace,
                const std::string& schedule, bool dependent_launch, uintptr_t stream, int64_t activations,
                const View* activation_scale, bool fast_accumulation) {
  check_operands(weight, x, out, bias);
  const bitmill_matrix x_matrix = x.matrix("x");
  const bitmill_matrix y_matrix = out.matrix("out");
  const OptionalMatrix bias_matrix(bias, "bias");
  auto options = sized<bitmill_matmul_options>();
  options.bias = bias_matrix.get();
  options.stream = pointer(stream);
  options.schedule = schedule.empty() ? nullptr : schedule.c_str();
  options.no_dependent_launch = dependent_launch ? 0 : 1;
  options.activations = activations;
  options.fast_accumulation = fast_accumulation ? 1 : 0;
  bitmill_matrix scale_matrix{};
  if (activation_scale != nullptr) {
    check_activation_scale(*activation_scale);
    scale_matrix = activation_scale->matrix("activation_scale");
    options.activation_scale = &scale_matrix;
  }
  if (workspace != nullptr) {
    options.workspace_bytes = workspace->raw_bytes("workspace", x.device);
    if (options.workspace_bytes > 0) options.workspace = pointer(workspace->address);
  }
  // A launch is over sooner than another thread would give the GIL back.
  std::optional<nb::gil_scoped_release> without_gil;
  if (x.device == BITMILL_CPU) without_gil.emplace();
  check(bitmill_matmul(&x_matrix, weight.handle(), &y_matrix, &options));
}

// Every argument that crosses from Python takes time, so the usual call has only those that it needs.
void matmul(const Weight& weight, const View& x, const View& out, const View* bias, const View* workspace,
            const std::string& schedule, bool dependent_launch, uintptr_t stream) {
  fp8_matmul(weight, x, out, bias, workspace, schedule, dependent_launch, stream, BITMILL_ACTIVATIONS_AS_GIVEN, nullptr,
             false);
}

}  // namespace

void bind_weights(nb::module_& module) {
  using namespace nb::literals;
  nb::dict activations;
  activations["fp8"] = int64_t{BITMILL_ACTIVATIONS_FP8};
  activations["fp8-token"] = int64_t{BITMILL_ACTIVATIONS_FP8_PER_TOKEN};
  activations["fp8-g128"] = int64_t{BITMILL_ACTIVATIONS_FP8_PER_128};
  module.attr("ACTIVATIONS") = activations;
  nb::class_<Spec>(module, "Spec")
      .def(nb::init<std::string, int64_t, int64_t, std::string, std::string, int64_t>(), "format"_a, "n"_a, "k"_a,
           "scale_dtype"_a, "zero_dtype"_a, "gathered_k"_a = 0)
      .def_ro("format", &Spec::format)
      .def_ro("n", &Spec::n)
      .def_ro("k", &Spec::k)
      .def_ro("scale_dtype", &Spec::scale_dtype)
      .def_ro("zero_dtype", &Spec::zero_dtype)
      .def_ro("gathered_k", &Spec::gathered_k)
      .def("weight_bytes", weight_bytes);
  nb::class_<Weight>(module, "Weight")
      .def(nb::init<const Spec&, int32_t, const View*>(), "spec"_a, "device"_a, "buffer"_a.none())
      .def_prop_ro("spec", own_spec)
      .def_prop_ro("device", [](const Weight& weight) { return weight.info().device; })
      .def_prop_ro("address", [](const Weight& weight) { return reinterpret_cast<uintptr_t>(weight.info().data); })
      .def_prop_ro("nbytes", [](const Weight& weight) { return weight.info().bytes; })
      .def("quantize", quantize)
      .def("pack", with_codes<bitmill_weight_pack>, "codes"_a, "packed"_a, "scales"_a, "zeros"_a.none(),
           "global_scale"_a.none(), "global_divisor"_a.none(), "columns"_a.none(), "stream"_a)
      .def("unpack", with_codes<bitmill_weight_unpack>, "codes"_a, "packed"_a, "scales"_a, "zeros"_a.none(),
           "global_scale"_a.none(), "global_divisor"_a.none(), "columns"_a.none(), "stream"_a)
      .def("copy_from", copy_from)
      .def("dequantize", dequantize)
      .def("workspace_bytes", workspace_bytes)
      .def("product_shape", [](const Weight& weight, const View& x) { return to_tuple(product_shape(weight, x)); })
      .def("matmul", matmul, "x"_a, "out"_a, "bias"_a.none(), "workspace"_a.none(), "schedule"_a, "dependent_launch"_a,
           "stream"_a)
      .def("fp8_matmul", fp8_matmul, "x"_a, "out"_a, "bias"_a.none(), "workspace"_a.none(), "schedule"_a,
           "dependent_launch"_a, "stream"_a, "activations"_a, "activation_scale"_a.none(), "fast_accumulation"_a);
}

}  // namespace bitmill::python
