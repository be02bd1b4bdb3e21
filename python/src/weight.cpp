// Making, filling, cutting and joining weights.
#include "weight.hpp"

#include <bitmill/layouts.h>
#include <bitmill/shards.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include "device/byte_weights.hpp"
#include "fields.hpp"
#include "format/w8a8.hpp"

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

Weight::Weight(const Spec& spec, int32_t device, uintptr_t address, size_t bytes, nb::object owner)
    : buffer_owner_(std::move(owner)) {
  make(bitmill_weight_attach, spec, device, pointer(address), bytes);
}

void Weight::make(decltype(&bitmill_weight_create) call, const Spec& spec, int32_t device, void* data, size_t bytes) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  bitmill_weight* made = nullptr;
  run_without_gil(call, &abi_spec, device, data, bytes, &made);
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

Format read_format(const std::string& name) {
  weight_bytes({name, 1, 1, "", ""});  // an unknown name fails here, as a call of the ABI
  return parse_format(name, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE);
}

// Calls bitmill_weight_quantize or bitmill_weight_dequantize.
template <auto kCall>
void with_dense(const Weight& weight, const View& dense, uintptr_t stream) {
  const bitmill_matrix matrix = dense.matrix("dense");
  run_without_gil(kCall, weight.handle(), &matrix, pointer(stream));
}

// Calls bitmill_weight_pack or bitmill_weight_unpack.
template <auto kCall>
void with_codes(const Weight& weight, const nb::dict& given, bool packed, uintptr_t stream) {
  Fields<bitmill_codes> parts(given);
  bitmill_matrix codes = *parts.abi.codes;
  if (packed) codes.dtype = BITMILL_U4X2;
  parts.abi.codes = &codes;
  run_without_gil(kCall, weight.handle(), &parts.abi, pointer(stream));
}

Spec spec_of_tensors(const nb::dict& given) {
  const Fields<bitmill_tensors> tensors(given);
  auto found = sized<bitmill_found_spec>();
  run_without_gil(bitmill_tensors_find_spec, &tensors.abi, &found, nullptr);
  return spec_of(found);
}

void import_tensors(const Weight& weight, const nb::dict& given, uintptr_t stream) {
  const Fields<bitmill_tensors> tensors(given);
  run_without_gil(bitmill_weight_import, weight.handle(), &tensors.abi, pointer(stream));
}

void copy_from(const Weight& weight, const Weight& source, uintptr_t stream) {
  run_without_gil(bitmill_weight_copy, weight.handle(), source.handle(), pointer(stream));
}

// The fields of bitmill_piece, in its order.
using Pieces = std::vector<std::tuple<const Weight*, int64_t, int64_t, int64_t, int64_t, int64_t>>;

std::vector<bitmill_piece> to_abi(const Pieces& pieces) {
  std::vector<bitmill_piece> result;
  for (const auto& [weight, first_row, rows, row_step, first_col, cols] : pieces) {
    result.push_back({sizeof(bitmill_piece), weight->handle(), first_row, rows, row_step, first_col, cols});
  }
  return result;
}

Spec spec_of_pieces(const Pieces& pieces, int32_t axis) {
  auto found = sized<bitmill_found_spec>();
  check(bitmill_pieces_find_spec(to_abi(pieces).data(), pieces.size(), axis, &found, nullptr));
  return spec_of(found);
}

void assemble(const Weight& weight, const Pieces& pieces, int32_t axis, uintptr_t stream) {
  check(bitmill_weight_assemble(weight.handle(), to_abi(pieces).data(), pieces.size(), axis, pointer(stream)));
}

}  // namespace

void bind_weights(nb::module_& module) {
  using namespace nb::literals;
  module.attr("PACKING_VERSION") = bitmill_packing_version();
  module.def("spec_of_tensors", spec_of_tensors);
  module.def("read_format", read_format);
  nb::class_<Format>(module, "Format")
      .def_prop_ro("name", [](const Format& format) { return format_name(format); })
      .def_prop_ro("bits", [](const Format& format) { return code_bits(format.codes); })
      .def_prop_ro("is_fp4", [](const Format& format) { return format.codes == Codes::e2m1; })
      .def_prop_ro("is_fp8", [](const Format& format) { return format.codes == Codes::e4m3; })
      .def_prop_ro("is_integer",
                   [](const Format& format) { return format.codes == Codes::int4 || format.codes == Codes::int8; })
      .def_prop_ro("dense_dtype",
                   [](const Format& it) { return it.is_dense() ? type_name(code_type(it.codes).dtype) : ""; })
      .def_prop_ro("has_zeros", [](const Format& format) { return format.zeros != Zeros::none; })
      .def_prop_ro("has_global_scale", &Format::has_row_factors)
      .def("takes_codes", &takes_codes, "integers"_a)
      .def(
          "has_byte_route",
          [](const Format& format, bool integers) {
            const Layout layout{.format = format, .group = format.group, .groups = format.group != 0 ? 2 : 1};
            return kernels::packed_byte_weights(layout, integers).has_value();
          },
          "integers"_a)
      .def("group_shape", [](const Format& format, int64_t n, int64_t k) {
        const int64_t rows = format.sharing == Sharing::block ? kBlockSide : 1;
        return nb::make_tuple(format.sharing == Sharing::tensor ? n : rows, format.group != 0 ? format.group : k);
      });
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
      .def(nb::init<const Spec&, int32_t, uintptr_t, size_t, nb::object>(), "spec"_a, "device"_a, "address"_a,
           "nbytes"_a, "owner"_a = nb::none())
      .def_prop_ro("spec", [](const Weight& weight) { return spec_of(weight.info()); })
      .def_prop_ro("device", [](const Weight& weight) { return weight.info().device; })
      .def_prop_ro("address", [](const Weight& weight) { return reinterpret_cast<uintptr_t>(weight.info().data); })
      .def_prop_ro("nbytes", [](const Weight& weight) { return weight.info().bytes; })
      .def("quantize", with_dense<bitmill_weight_quantize>)
      .def("dequantize", with_dense<bitmill_weight_dequantize>)
      .def("pack", with_codes<bitmill_weight_pack>)
      .def("unpack", with_codes<bitmill_weight_unpack>)
      .def("import_tensors", import_tensors)
      .def("copy_from", copy_from);
  bind_products(module, weight_class);
  module.attr("ALTERNATING") = int32_t{BITMILL_ALTERNATING};
  module.def("spec_of_pieces", spec_of_pieces, nb::call_guard<nb::gil_scoped_release>());
  module.def("assemble", assemble, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace bitmill::python
