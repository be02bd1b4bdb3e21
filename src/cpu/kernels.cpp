// Highway reads this file once for each instruction set. The files in vector/ then each have a namespace of their own.
#include "cpu/kernels.hpp"

#include <cstdlib>
#include <string_view>

#include "cpu/cpu.hpp"

// clang-format off
#define HWY_TARGET_INCLUDE "cpu/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "cpu/vector/float_product.hpp"
#include "cpu/vector/integer_product.hpp"
#include "cpu/vector/quantize.hpp"
#include "cpu/vector/unpacked_product.hpp"

namespace bitmill::cpu::HWY_NAMESPACE {

constexpr const char* target_name() {
  if (HWY_TARGET == HWY_AVX3_DL) return "avx512";
  if (HWY_TARGET == HWY_AVX2) return "avx2";
  return (HWY_TARGET & HWY_ALL_NEON) != 0 ? "neon" : "portable";
}

const Kernels* compiled_kernels() {
  static constexpr Kernels kAll{target_name(), multiply_floats,        multiply_integers,
                                quantize,      multiply_unpacked_e4m3, multiply_unpacked_int8};
  return &kAll;
}

}  // namespace bitmill::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace bitmill::cpu {

HWY_EXPORT(compiled_kernels);

const Kernels& chosen_kernels() {
  static const Kernels* const chosen = [] {
    const char* given = std::getenv("BITMILL_CPU_KERNELS");
    const std::string_view wanted = given != nullptr ? given : "";
    if (wanted == "portable") hwy::DisableTargets(~HWY_STATIC_TARGET);
    if (wanted == "avx2") hwy::DisableTargets(HWY_AVX3_DL);
    return HWY_DYNAMIC_DISPATCH(compiled_kernels)();
  }();
  return *chosen;
}

const char* instruction_set() { return chosen_kernels().name; }

}  // namespace bitmill::cpu
#endif
