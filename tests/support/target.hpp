// The places where the suite runs. Each executable lists its own.
#pragma once

#include <bitmill/bitmill.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "support/plans.hpp"
#include "support/quantized.hpp"
#include "support/status.hpp"

namespace bitmill::tests {

struct Target {
  std::string name;
  int device;
  bool is_emulated = false;

  [[nodiscard]] bool is_cpu() const { return device == BITMILL_CPU; }
  [[nodiscard]] bool is_gpu() const { return !is_cpu() && !is_emulated; }
};

inline std::ostream& operator<<(std::ostream& out, const Target& target) { return out << target.name; }

std::vector<Target> all_targets();

// Those that run the kernels: the emulated devices, or the GPU.
inline std::vector<Target> kernel_targets() {
  std::vector<Target> targets = all_targets();
  std::erase_if(targets, [](const Target& target) { return target.is_cpu(); });
  return targets;
}

// For what is too slow to repeat on every emulated device: one with SM90's instructions and one without, or the real
// devices.
inline std::vector<Target> main_targets() {
  std::vector<Target> targets = all_targets();
  std::erase_if(targets, [](const Target& target) { return target.name == "a100" || target.name == "gb10"; });
  return targets;
}

// Those of them that run the kernels.
inline std::vector<Target> main_kernel_targets() {
  std::vector<Target> targets = main_targets();
  std::erase_if(targets, [](const Target& target) { return target.is_cpu(); });
  return targets;
}

// Those that may have the wgmma kernels.
inline std::vector<Target> wgmma_targets() {
  std::vector<Target> targets = kernel_targets();
  std::erase_if(targets, [](const Target& target) { return target.is_emulated && target.name != "h100"; });
  return targets;
}

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    int32_t count = 0;
    if (bitmill_device_count(&count) != BITMILL_OK) GTEST_SKIP() << "no GPU to test on: " << bitmill_last_error();
  }
};

class OnTarget : public OnGpu, public testing::WithParamInterface<Target> {
 protected:
  void SetUp() override {
    if (target().is_gpu()) OnGpu::SetUp();
  }

  static const Target& target() { return GetParam(); }
  static int device() { return target().device; }

  static std::vector<bitmill_dtype> dtypes() {
    if (target().is_cpu()) return {BITMILL_F16, BITMILL_BF16, BITMILL_F32};
    return {BITMILL_F16, BITMILL_BF16};
  }
  // Those that x may have with such a weight.
  static std::vector<bitmill_dtype> dtypes(const Format& format) {
    return format.is_dense() && !target().is_cpu() ? std::vector{format.scale_dtype} : dtypes();
  }
};

// A suite whose tests are skipped where there are no wgmma kernels.
template <class Suite>
class OnWgmma : public Suite {
 protected:
  void SetUp() override {
    Suite::SetUp();
    if (!Suite::IsSkipped() && !has_wgmma_kernels(Suite::device()))
      GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  }
};

}  // namespace bitmill::tests

// Runs a suite on these targets. Its tests are named Suite.Test/target.
#define BITMILL_SUITE(Suite, targets) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(targets), testing::PrintToStringParamName())
