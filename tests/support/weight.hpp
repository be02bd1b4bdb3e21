// A weight in the library, filled from the tests' own codes.
#pragma once

#include <memory>

#include "support/quantized.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {

// A Quantized as the matrices that bitmill_weight_pack takes.
class Sources {
 public:
  explicit Sources(const Quantized& weight, int device = BITMILL_CPU, const Placement& placement = {});

  [[nodiscard]] bitmill_codes codes() const;

 private:
  Tensor codes_, scales_, zeros_, global_;
  bool global_divides_, is_dense_;
};

class Weight {
 public:
  // With no values yet.
  Weight(int device, const Format& format, int64_t n, int64_t k, void* buffer = nullptr, size_t buffer_bytes = 0);
  Weight(int device, const bitmill_weight_spec& spec, void* buffer = nullptr, size_t buffer_bytes = 0);
  Weight(int device, const bitmill_found_spec& found);
  Weight(int device, const Quantized& values);
  // Over a copy of another's packed bytes.
  Weight(const bitmill_weight_info& other, int device, void* bytes);

  [[nodiscard]] bitmill_weight* get() const { return handle_.get(); }
  [[nodiscard]] bitmill_weight_info info() const;
  [[nodiscard]] Values dequantize() const;
  [[nodiscard]] size_t workspace_bytes(int64_t max_m) const;

  [[nodiscard]] bitmill_status try_pack(const bitmill_codes& codes, void* stream = nullptr) const {
    return bitmill_weight_pack(get(), &codes, stream);
  }
  void pack(const Quantized& values, void* stream = nullptr) const;

 private:
  std::unique_ptr<bitmill_weight, decltype(&bitmill_weight_destroy)> handle_{nullptr, bitmill_weight_destroy};
};

// Each of `k` inputs once, and padding, in random order.
Values random_map(int64_t k, int64_t stored, Random& random);

Weight gathered_weight(int device, const Quantized& stored, const Values& map, int64_t k);

// What dequantizing must give: each value, rounded to F32 once.
Values dequantized(const Quantized& weight);

}  // namespace bitmill::tests
