// Compiles the kernels of a list of specs.
#pragma once

#include <utility>

#include "device/ptx/ptx.cuh"
#include "device/specs.hpp"

namespace bitmill::kernels {

// Instance<I> has the entry() of spec I, and says through kWanted whether this file is to compile it.
template <class Spec, template <int> class Instance, int Index>
void add_instance() {
  if constexpr (Instance<Index>::kWanted) {
    compiled<Spec>[Index].entry = Instance<Index>::entry();
    ++compiled_count;
  }
}

template <class Spec, template <int> class Instance, int... Indices>
bool add_instances(std::integer_sequence<int, Indices...> /*all*/) {
  (add_instance<Spec, Instance, Indices>(), ...);
  return true;
}

// Initialize a constant with this, so that the kernels register as the library loads.
template <class Spec, template <int> class Instance>
bool add_instances() {
  return add_instances<Spec, Instance>(std::make_integer_sequence<int, count_specs<Spec>()>{});
}

// The same for the kernels of a PerType or a Single spec.
template <class Spec, auto... Kernels>
bool add_kernels() {
  static_assert(sizeof...(Kernels) == count_specs<Spec>());
  compiled<Spec> = {Compiled{ptx::entry_of<Kernels>()}...};
  compiled_count += sizeof...(Kernels);
  return true;
}

}  // namespace bitmill::kernels
