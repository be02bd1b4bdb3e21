// A weight's description and its handle.
#pragma once

#include <memory>
#include <string>

#include "binding.hpp"
#include "view.hpp"

namespace bitmill::python {

// bitmill_weight_spec with types by name; an empty name asks for the default.
struct Spec {
  std::string format;
  int64_t n, k;
  std::string scale_dtype, zero_dtype;
  int64_t gathered_k = 0;

  // Points into this object.
  [[nodiscard]] bitmill_weight_spec to_abi() const;
};

// From a bitmill_found_spec or a bitmill_weight_info.
Spec spec_of(const auto& abi) {
  return {abi.format, abi.n, abi.k, type_name(abi.scale_dtype), type_name(abi.zero_dtype), abi.gathered_k};
}

class Weight {
 public:
  // With no buffer the library allocates.
  Weight(const Spec& spec, int32_t device, const View* buffer);
  // Over packed bytes that `owner` keeps alive, or else the caller during each use.
  Weight(const Spec& spec, int32_t device, uintptr_t address, size_t bytes, nb::object owner);

  [[nodiscard]] bitmill_weight* handle() const { return handle_.get(); }
  [[nodiscard]] const bitmill_weight_info& info() const { return info_; }

 private:
  void make(decltype(&bitmill_weight_create) call, const Spec& spec, int32_t device, void* data, size_t bytes);

  nb::object buffer_owner_;  // first, so that it outlives the handle
  std::unique_ptr<bitmill_weight, decltype(&bitmill_weight_destroy)> handle_{nullptr, bitmill_weight_destroy};
  bitmill_weight_info info_ = sized<bitmill_weight_info>();
};

// Adds the methods that multiply.
void bind_products(nb::module_& module, nb::class_<Weight>& weight_class);

}  // namespace bitmill::python
