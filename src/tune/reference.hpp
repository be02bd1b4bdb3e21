// Checks a schedule's result against the CPU back end's, on a random weight.
//
// The tokens repeat with a short period, so one small product on the CPU vouches for every element at any M.
#pragma once

#include <memory>
#include <vector>

#include "abi/weight.hpp"

namespace bitmill::tune {

class Reference {
 public:
  // Of `call`, only the kind, the type and the options count.
  Reference(int device, const Layout& layout, const bitmill_arm& call, void* stream);

  // On the GPU. There is none for scaled_mm.
  [[nodiscard]] const bitmill_weight& weight() const { return *gpu_.weight; }

  bool agrees_with(const bitmill_arm& arm);

 private:
  // The second factor on one device: a packed weight, or scaled_mm's b and its scales.
  struct Factor {
    int device;
    std::unique_ptr<bitmill_weight> weight;
    Buffer b, scale_b;
  };

  void make_weights();
  void make_tensors();
  [[nodiscard]] Buffer repeated(int device, const Buffer& tokens, int64_t m) const;
  void run_matmul(const Factor& factor, const bitmill_arm& arm, const bitmill_matrix& y) const;
  void run_scaled_mm(const Factor& factor, const bitmill_arm& arm, const bitmill_matrix& y) const;
  [[nodiscard]] Buffer product(const Factor& factor, const bitmill_arm& arm) const;
  void find_expected(bitmill_arm arm);

  Layout layout_;
  bitmill_dtype dtype_;
  void* stream_;
  Factor cpu_, gpu_;
  Buffer tokens_;  // one period of x or a, on the CPU
  std::vector<float> expected_;
  float typical_ = 0;  // its root mean square
};

}  // namespace bitmill::tune
