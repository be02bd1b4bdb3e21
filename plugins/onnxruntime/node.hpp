// Reads a node of onnxruntime's graph. Whatever throws here leaves the node to onnxruntime.
#pragma once

#include <bitmill/bitmill.hpp>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "boundary.hpp"

namespace bitmill::ort {

using Shape = std::vector<int64_t>;

constexpr int64_t cdiv(int64_t count, int64_t unit) { return (count + unit - 1) / unit; }

// BITMILL_DEFAULT_DTYPE for a type that the library lacks.
bitmill_dtype dtype_of(ONNXTensorElementDataType type);

// An initializer in host memory, which lasts as long as the graph.
struct Constant {
  std::string name;
  const std::byte* data;
  size_t bytes;
  bitmill_dtype dtype;
  Shape shape;

  [[nodiscard]] int64_t count() const;
  // All of it as a matrix. Writers add axes of 1 and flatten, which moves no element. Any other shape is refused.
  [[nodiscard]] bitmill_matrix as_matrix(int64_t rows, int64_t cols) const;
  // One index of the first axis.
  [[nodiscard]] Constant slice(int64_t index) const;
  [[nodiscard]] std::span<const std::byte> all() const { return {data, bytes}; }
};

Buffer copy_to(int32_t device, std::span<const std::byte> bytes);

// The weights that a session has packed, by what they were made of.
using WeightCache = std::map<std::string, std::weak_ptr<const Weight>>;

class Node {
 public:
  Node(Ort::ConstNode node, int32_t device, WeightCache& cache);

  [[nodiscard]] int32_t device() const { return device_; }

  // Anything else could change the result.
  void allow_only(size_t inputs, std::initializer_list<std::string_view> attributes) const;

  [[nodiscard]] int64_t integer(const char* name, std::optional<int64_t> usual = std::nullopt) const;
  [[nodiscard]] float real(const char* name, float usual) const;
  [[nodiscard]] std::string word(const char* name, const char* usual) const;

  [[nodiscard]] bool has(size_t input) const { return input < inputs_.size() && inputs_[input] != nullptr; }
  [[nodiscard]] bool is_constant(size_t input) const { return has(input) && inputs_[input].IsConstantInitializer(); }
  [[nodiscard]] Constant constant(size_t input) const;

  // Makes this input the next that the operation gets when it runs, and returns its type.
  bitmill_dtype feed(size_t input);
  [[nodiscard]] const std::vector<std::string>& fed() const { return fed_; }

  // Nodes with the same attributes, and the same tensors as these inputs, get the same weight.
  [[nodiscard]] std::shared_ptr<const Weight> shared_weight(std::initializer_list<size_t> inputs,
                                                            const std::function<Weight()>& make) const;

 private:
  template <class T>
  T attribute(const char* name, const std::optional<T>& usual) const;

  Ort::ConstNode node_;
  int32_t device_;
  WeightCache& cache_;
  std::vector<Ort::ConstValueInfo> inputs_;
  std::map<std::string, Ort::ConstOpAttr> attributes_;
  std::vector<std::string> fed_;
};

}  // namespace bitmill::ort
