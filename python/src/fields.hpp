// Fills one of the ABI's sized structs from a dict, so that a call's options cross from Python as one value.
#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <array>
#include <string_view>

#include "torch_tensors.hpp"

namespace bitmill::python {

// The keys are the struct's fields, and None leaves one at its default. Python has checked the values.
// `abi` points into this object and into the dict, which must both outlive its use.
template <class Abi>
class Fields {
 public:
  // The matrices are Views, or with `tensors` torch's.
  explicit Fields(const nb::dict& given, TensorViews* tensors = nullptr) : tensors_(tensors) {
    for (const auto [key, value] : given) {
      if (!value.is_none()) set(nb::cast<std::string_view>(key), value);
    }
  }
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;

  // The matrix for a field, or null for no view.
  bitmill_matrix* hold(const View* view, const char* name) {
    if (view == nullptr) return nullptr;
    views_.at(held_) = view;
    matrices_[held_] = view->matrix(name);
    return &matrices_[held_++];
  }

  // The array behind a field, which still has all its dimensions.
  [[nodiscard]] const View* view(const bitmill_matrix* field) const {
    return field == nullptr ? nullptr : views_.at(field - matrices_.data());
  }

  Abi abi = sized<Abi>();

 private:
// A line serves every struct that has the field.
#define BITMILL_FIELD_AS(key, field, expression) \
  if constexpr (requires { abi.field; })         \
    if (name == (key)) return void(abi.field = (expression))
#define BITMILL_FIELD(field) BITMILL_FIELD_AS(#field, field, read<decltype(abi.field)>(value, #field))

  void set(std::string_view name, nb::handle value) {
    // How to multiply.
    BITMILL_FIELD(bias);
    BITMILL_FIELD(schedule);
    BITMILL_FIELD(activations);
    BITMILL_FIELD(activation_scale);
    BITMILL_FIELD(fast_accumulation);
    BITMILL_FIELD(azp);
    BITMILL_FIELD(azp_adj);
    BITMILL_FIELD_AS("norm_gamma", norm_gamma, read<const bitmill_matrix*>(value, "norm's gamma"));
    BITMILL_FIELD(norm_epsilon);
    BITMILL_FIELD(gate);
    BITMILL_FIELD(gate_limit);
    BITMILL_FIELD(residual);
    BITMILL_FIELD(invariant);
    BITMILL_FIELD(group);
    BITMILL_FIELD(static_scale);
    BITMILL_FIELD_AS("dependent_launch", no_dependent_launch, !nb::cast<bool>(value));
    // Experts, their router, and how to mix them.
    BITMILL_FIELD(up_bias);
    BITMILL_FIELD(down_bias);
    BITMILL_FIELD(expert_map);
    BITMILL_FIELD(weights_on_input);
    BITMILL_FIELD(up_schedule);
    BITMILL_FIELD(down_schedule);
    BITMILL_FIELD(routed_scale);
    BITMILL_FIELD(top_k);
    BITMILL_FIELD(scoring);
    BITMILL_FIELD(renormalize);
    BITMILL_FIELD(choice_bias);
    BITMILL_FIELD(groups);
    BITMILL_FIELD(top_groups);
    BITMILL_FIELD(count);
    BITMILL_FIELD(activation);
    BITMILL_FIELD(limit);
    BITMILL_FIELD(shared);
    BITMILL_FIELD(experts);
    BITMILL_FIELD(mapped_ids);
    // How to attend.
    BITMILL_FIELD(q_gamma);
    BITMILL_FIELD(k_gamma);
    BITMILL_FIELD(cos);
    BITMILL_FIELD(sin);
    BITMILL_FIELD(interleaved);
    BITMILL_FIELD(scale);
    BITMILL_FIELD(soft_cap);
    BITMILL_FIELD(sinks);
    BITMILL_FIELD(window);
    BITMILL_FIELD(reads_early);
    BITMILL_FIELD(splits);
    // What to plan or to time.
    BITMILL_FIELD(m);
    BITMILL_FIELD(device);
    BITMILL_FIELD(policy);
    BITMILL_FIELD(workspace_bytes);
    BITMILL_FIELD(chain_us);
    BITMILL_FIELD(norm);
    BITMILL_FIELD(follows);
    BITMILL_FIELD_AS("aligned", unaligned, !nb::cast<bool>(value));
    BITMILL_FIELD_AS("dtype", dtype, named_dtype(nb::cast<std::string>(value), "dtype"));
    BITMILL_FIELD_AS("out_dtype", out_dtype, named_dtype(nb::cast<std::string>(value), "out_dtype"));
    BITMILL_FIELD_AS("operation", operation, operation_code(nb::cast<std::string>(value)));
    BITMILL_FIELD_AS("kind", kind, arm_kind(nb::cast<std::string>(value)));
    // What to fill a weight with.
    BITMILL_FIELD(codes);
    BITMILL_FIELD(scales);
    BITMILL_FIELD(zeros);
    BITMILL_FIELD(global_scale);
    BITMILL_FIELD(global_divisor);
    BITMILL_FIELD(columns);
    BITMILL_FIELD(layout);
    BITMILL_FIELD(g_idx);
    BITMILL_FIELD(bits);
    BITMILL_FIELD(group_size);
    BITMILL_FIELD(k);
    BITMILL_FIELD(symmetric);
    BITMILL_FIELD(whole_k);
    bad_type("this call has no option " + std::string(name));
  }

#undef BITMILL_FIELD
#undef BITMILL_FIELD_AS

  template <class Field>
  Field read(nb::handle value, const char* name) {
    if constexpr (std::is_same_v<Field, const bitmill_matrix*>) {
      // Sizing a workspace asks only whether there is a matrix.
      static constexpr bitmill_matrix kAny{};
      if (value.is(Py_True)) return &kAny;
      return hold(tensors_ != nullptr ? &tensors_->view(value, name) : &nb::cast<const View&>(value), name);
    } else if constexpr (std::is_same_v<Field, const char*>) {
      const auto text = nb::cast<std::string_view>(value);
      return text.empty() ? nullptr : text.data();
    } else {
      return value.is(Py_False) ? Field{} : nb::cast<Field>(value);  // the cast is slow for a bool
    }
  }

  static constexpr size_t kMostMatrices = 8;
  TensorViews* tensors_;
  std::array<bitmill_matrix, kMostMatrices> matrices_;
  std::array<const View*, kMostMatrices> views_;
  size_t held_ = 0;
};

}  // namespace bitmill::python
