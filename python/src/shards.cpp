// Slices and joins.
#include <bitmill/shards.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>
#include <vector>

#include "weight.hpp"

namespace bitmill::python {
namespace {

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

void bind_shards(nb::module_& module) {
  module.attr("ALTERNATING") = int32_t{BITMILL_ALTERNATING};
  module.def("spec_of_pieces", spec_of_pieces, nb::call_guard<nb::gil_scoped_release>());
  module.def("assemble", assemble, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace bitmill::python
