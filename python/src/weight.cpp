// Making and filling weights.
#include "weight.hpp"

#include <nanobind/stl/string.h>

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
  void* data = nullptr;
  size_t bytes = 0;
  if (buffer != nullptr) {
    bytes = buffer->raw_bytes("buffer", device);
    // An empty tensor's address is null, which would ask the library to allocate.
    if (bytes == 0) bad_value("buffer is empty; pass one of weight_bytes() bytes");
    data = pointer(buffer->address);
    buffer_owner_ = buffer->owner;
  }
  make(bitmill_weight_create, spec, device, data, bytes);
}

Weight::Weight(const Spec& spec, int32_t device, uintptr_t address, size_t bytes) {
  make(bitmill_weight_attach, spec, device, pointer(address), bytes);
}

void Weight::make(decltype(&bitmill_weight_create) call, const Spec& spec, int32_t device, void* data, size_t bytes) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  bitmill_weight* made = nullptr;
  {
    const nb::gil_scoped_release without_gil;
    check(call(&abi_spec, device, data, bytes, &made));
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

}  // namespace

void bind_weights(nb::module_& module) {
  using namespace nb::literals;
  module.attr("PACKING_VERSION") = bitmill_packing_version();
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
  nb::class_<Weight> weight_class(module, "Weight");
  weight_class.def(nb::init<const Spec&, int32_t, const View*>(), "spec"_a, "device"_a, "buffer"_a.none())
      .def(nb::init<const Spec&, int32_t, uintptr_t, size_t>(), "spec"_a, "device"_a, "address"_a, "nbytes"_a)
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
      .def("dequantize", dequantize);
  bind_products(module, weight_class);
}

}  // namespace bitmill::python
