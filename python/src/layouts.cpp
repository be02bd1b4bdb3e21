// Weights from a checkpoint's own tensors.
#include <bitmill/layouts.h>
#include <nanobind/stl/string.h>

#include <list>
#include <string>
#include <utility>

#include "weight.hpp"

namespace bitmill::python {
namespace {

// bitmill_tensors, with all that it points to.
class Tensors {
 public:
  Tensors(std::string layout, const View& codes, const View& scales, const View* zeros, const View* g_idx, int64_t bits,
          int64_t group_size, int64_t k, bool symmetric, int64_t whole_k)
      : layout_(std::move(layout)) {
    abi_.layout = layout_.c_str();
    abi_.codes = hold(&codes, "codes");
    abi_.scales = hold(&scales, "scales");
    abi_.zeros = hold(zeros, "zeros");
    abi_.g_idx = hold(g_idx, "g_idx");
    abi_.bits = bits;
    abi_.group_size = group_size;
    abi_.k = k;
    abi_.symmetric = symmetric ? 1 : 0;
    abi_.whole_k = whole_k;
  }
  Tensors(const Tensors&) = delete;
  Tensors& operator=(const Tensors&) = delete;

  [[nodiscard]] nb::tuple inspect() const {
    auto found = sized<bitmill_found_spec>();
    {
      const nb::gil_scoped_release without_gil;
      check(bitmill_tensors_find_spec(&abi_, &found, nullptr));
    }
    return nb::make_tuple(spec_of(found), decoded(found.warning));
  }

  void fill(const Weight& weight, uintptr_t stream) const {
    const nb::gil_scoped_release without_gil;
    check(bitmill_weight_import(weight.handle(), &abi_, pointer(stream)));
  }

 private:
  const bitmill_matrix* hold(const View* view, const std::string& name) {
    return view == nullptr ? nullptr : &held_.emplace_back(view->integer_matrix(name), view->owner).first;
  }

  std::string layout_;
  std::list<std::pair<bitmill_matrix, nb::object>> held_;
  bitmill_tensors abi_ = sized<bitmill_tensors>();
};

}  // namespace

void bind_layouts(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Tensors>(module, "Tensors")
      .def(nb::init<std::string, const View&, const View&, const View*, const View*, int64_t, int64_t, int64_t, bool,
                    int64_t>(),
           "layout"_a, "codes"_a, "scales"_a, "zeros"_a.none(), "g_idx"_a.none(), "bits"_a, "group_size"_a, "k"_a,
           "symmetric"_a, "whole_k"_a)
      .def("inspect", &Tensors::inspect)
      .def("fill", &Tensors::fill);
}

}  // namespace bitmill::python
