// Lists of kernels. One list feeds the compiler, the planner, dispatch and the tests, and holds no CUDA.
//
// A spec is a struct that tells one kernel from the others of its kind. Its static for_each(add) names them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace bitmill::kernels {

enum class Activations : uint8_t { f16, bf16 };
inline constexpr std::array kActivations = {Activations::f16, Activations::bf16};

template <class Spec>
constexpr size_t count_specs() {
  size_t count = 0;
  Spec::for_each([&](const Spec& /*spec*/) { ++count; });
  return count;
}

template <class Spec>
constexpr auto list_specs() {
  std::array<Spec, count_specs<Spec>()> specs{};
  size_t count = 0;
  Spec::for_each([&](const Spec& spec) { specs[count++] = spec; });
  return specs;
}

template <class Spec>
inline constexpr auto kSpecs = list_specs<Spec>();

// The spec of a kernel that is compiled once for each 16-bit type. `Tag` tells such kernels apart.
template <class Tag>
struct PerType {
  Activations activations;

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for (const Activations each : kActivations) add({each});
  }
  bool operator==(const PerType&) const = default;
};

// The same for a kernel that is compiled only once.
template <class Tag>
struct Single {
  template <class Add>
  static constexpr void for_each(const Add& add) {
    add({});
  }
  bool operator==(const Single&) const = default;
};

struct Compiled {
  void (*entry)() = nullptr;  // stays null in a build that lacks the kernel
  uint64_t loaded_on = 0;     // a bit for each GPU
};

// These are in the order of kSpecs. The files that compile the kernels fill them in as the library loads.
template <class Spec>
inline std::array<Compiled, count_specs<Spec>()> compiled{};
inline int compiled_count = 0;

}  // namespace bitmill::kernels
