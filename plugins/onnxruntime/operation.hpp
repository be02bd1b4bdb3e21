// A node that bitmill has taken, with its packed weights.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "node.hpp"

namespace bitmill::ort {

// One run of a node, on the session's threads or on its stream.
class Call {
 public:
  // `places` says where each input that the node feeds lies among the context's.
  Call(OrtKernelContext* context, std::span<const size_t> places, int32_t device);
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // With its other axes as rows.
  [[nodiscard]] bitmill_matrix input(size_t number, const char* name, int64_t cols) const;
  // It has the first input's type and shape, but for the last axis.
  [[nodiscard]] bitmill_matrix output(int64_t cols) const;

  [[nodiscard]] void* stream() const { return device_ == BITMILL_CPU ? nullptr : context_.GetGPUComputeStream(); }
  // Memory from the session's arena, for the work that this call puts on the stream. Ask for it once.
  void* workspace(size_t bytes);

 private:
  [[nodiscard]] Ort::ConstValue value(size_t number) const { return context_.GetInput(places_[number]); }

  Ort::KernelContext context_;
  std::span<const size_t> places_;
  int32_t device_;
  Ort::Allocator allocator_{nullptr};
  void* workspace_ = nullptr;
};

// Any number of threads may run one at once.
class Operation {
 public:
  explicit Operation(const Node& node) : device_(node.device()) {}
  virtual ~Operation() = default;

  [[nodiscard]] int32_t device() const { return device_; }
  // `places` is as for a Call. Failures become the status.
  OrtStatus* compute(OrtKernelContext* context, std::span<const size_t> places) const;

 private:
  virtual void run(Call& call) const = 0;

  int32_t device_;
};

// With `accuracy_level=4`, a node allows x in INT8, with a scale for each block. Only the CPU has those.
int64_t allowed_activations(const Node& node);

Weight imported(const bitmill_tensors& tensors, int32_t device);
Weight packed(const std::string& format, int64_t k, const bitmill_codes& codes, bitmill_dtype scales, int32_t device);

std::unique_ptr<Operation> read_matmul_nbits(Node& node);
std::unique_ptr<Operation> read_block_fp8(Node& node);
std::unique_ptr<Operation> read_block_fp4(Node& node);
std::unique_ptr<Operation> read_qmoe(Node& node);

// Of the domain com.microsoft.
struct Operator {
  std::string_view name;
  std::unique_ptr<Operation> (*read)(Node&);
};
inline constexpr std::array kOperators = {
    Operator{"MatMulNBits", read_matmul_nbits}, Operator{"MatMulBlockQuantizedFp8Weight", read_block_fp8},
    Operator{"MatMulBlockQuantizedFp4Weight", read_block_fp4}, Operator{"QMoE", read_qmoe}};

}  // namespace bitmill::ort
