// A model whose quantized nodes have become custom operators, which run in onnxruntime's own CUDA provider.
//
//   the model --> onnxruntime's compile step, with our provider --> bytes, whose nodes name packed operations
//                                                                   '--> a session, whose kernels take those
#pragma once

#include <bitmill/ort.h>

#include <memory>
#include <string>
#include <vector>

#include "operation.hpp"

namespace bitmill::ort {

constexpr const char* kNotRegistered =
    "the library is not registered; pass its path to RegisterExecutionProviderLibrary first";

class Rewrite {
 public:
  explicit Rewrite(const bitmill_ort_source& source);
  ~Rewrite();
  Rewrite(const Rewrite&) = delete;
  Rewrite& operator=(const Rewrite&) = delete;

  // The one that the calling thread is making, or null.
  static Rewrite*& current();

  [[nodiscard]] int32_t device() const { return device_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  Ort::Node replace(Ort::ConstNode node, Ort::ConstNode fused, const std::vector<std::string>& inputs,
                    const std::shared_ptr<const Operation>& operation);

 private:
  void compile(bitmill_ort_source source);

  int32_t device_;
  std::string bytes_;
  std::vector<int64_t> tickets_;
};

void register_operators(OrtSessionOptions* options);

}  // namespace bitmill::ort
