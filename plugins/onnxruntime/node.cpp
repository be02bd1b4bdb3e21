#include "node.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace bitmill::ort {
namespace {

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

}  // namespace

bitmill_dtype dtype_of(ONNXTensorElementDataType type) {
  constexpr int kE8m0 = 26;  // onnxruntime's number for it, which is newer than these headers
  static const std::map<int, bitmill_dtype> kKnown = {{ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, BITMILL_F32},
                                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, BITMILL_F16},
                                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16, BITMILL_BF16},
                                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, BITMILL_U8},
                                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, BITMILL_I32},
                                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E4M3FN, BITMILL_E4M3},
                                                      {kE8m0, BITMILL_E8M0}};
  const auto found = kKnown.find(type);
  return found != kKnown.end() ? found->second : BITMILL_DEFAULT_DTYPE;
}

int64_t Constant::count() const { return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies{}); }

bitmill_matrix Constant::as_matrix(int64_t rows, int64_t cols) const {
  const Shape sizes = without_ones(shape);
  if (rows < 1 || cols < 1 || count() % rows != 0 || count() / rows != cols ||
      (sizes.size() > 1 && rows > 1 && sizes[0] != rows)) {
    refuse(name, " does not have the ", rows, " rows of ", cols, " values that the node calls for");
  }
  return matrix(data, dtype, rows, cols);
}

Constant Constant::slice(int64_t index) const {
  const size_t each = bytes / shape.at(0);
  return {name, data + index * each, each, dtype, Shape(shape.begin() + 1, shape.end())};
}

Buffer copy_to(int32_t device, std::span<const std::byte> bytes) {
  Buffer copy(device, bytes.size());
  if (!bytes.empty()) copy.copy_from_host(bytes.data());
  return copy;
}

Node::Node(Ort::ConstNode node, int32_t device, WeightCache& cache)
    : node_(node), device_(device), cache_(cache), inputs_(node.GetInputs()) {
  for (const Ort::ConstOpAttr& attribute : node.GetAttributes()) attributes_.emplace(attribute.GetName(), attribute);
}

void Node::allow_only(size_t inputs, std::initializer_list<std::string_view> attributes) const {
  if (node_.GetSinceVersion() != 1) refuse("it is version ", node_.GetSinceVersion(), " of the operator");
  for (size_t input = inputs; input < inputs_.size(); ++input) {
    if (has(input)) refuse("it has the input ", inputs_[input].GetName());
  }
  for (const auto& [name, value] : attributes_) {
    if (std::ranges::count(attributes, name) == 0 && !name.starts_with("__")) refuse("it has the attribute ", name);
  }
}

template <class T>
T Node::attribute(const char* name, const std::optional<T>& usual) const {
  const auto found = attributes_.find(name);
  if (found == attributes_.end()) {
    if (!usual) refuse("it lacks the attribute ", name);
    return *usual;
  }
  T value{};
  Ort::ThrowOnError(found->second.GetValue(value));
  return value;
}

int64_t Node::integer(const char* name, std::optional<int64_t> usual) const { return attribute(name, usual); }
float Node::real(const char* name, float usual) const { return attribute<float>(name, usual); }
std::string Node::word(const char* name, const char* usual) const { return attribute<std::string>(name, usual); }

Constant Node::constant(size_t input) const {
  if (!has(input)) refuse("it lacks input ", input);
  const std::string name = inputs_[input].GetName();
  if (!is_constant(input)) refuse(name, " is not a constant");
  Ort::ConstValue value;
  Ort::ThrowOnError(inputs_[input].GetInitializer(value));
  const auto info = value.GetTensorTypeAndShapeInfo();
  const bitmill_dtype dtype = dtype_of(info.GetElementType());
  if (dtype == BITMILL_DEFAULT_DTYPE) refuse(name, " has onnxruntime's type ", info.GetElementType());
  if (info.GetElementCount() == 0) refuse(name, " is empty");
  if (value.GetTensorMemoryInfo().GetDeviceType() != OrtMemoryInfoDeviceType_CPU)
    refuse(name, " is not in host memory");
  return {name, static_cast<const std::byte*>(value.GetTensorRawData()), value.GetTensorSizeInBytes(), dtype,
          info.GetShape()};
}

bitmill_dtype Node::feed(size_t input) {
  if (!has(input)) refuse("it lacks input ", input);
  const std::string& name = fed_.emplace_back(inputs_[input].GetName());
  if (is_constant(input)) refuse(name, " is a constant");
  const Ort::ConstTypeInfo info = inputs_[input].TypeInfo();
  if (info == nullptr) refuse(name, " has no known type");
  const bitmill_dtype dtype = dtype_of(info.GetTensorTypeAndShapeInfo().GetElementType());
  if (dtype == BITMILL_F32 && device_ != BITMILL_CPU)
    refuse("on a GPU, bitmill takes float16 and bfloat16, and it has float32");
  if (dtype != BITMILL_F32 && dtype != BITMILL_F16 && dtype != BITMILL_BF16) refuse(name, " is not a tensor of floats");
  return dtype;
}

std::shared_ptr<const Weight> Node::shared_weight(std::initializer_list<size_t> inputs,
                                                  const std::function<Weight()>& make) const {
  std::string key = text(node_.GetOperatorType());
  for (const char* name : {"N", "K", "bits", "block_size"}) key += text(' ', integer(name, 0));
  for (const size_t input : inputs) {
    key += '\0';
    if (!has(input)) continue;
    // The name is not enough, since subgraphs may use it for tensors of their own.
    const Constant tensor = constant(input);
    const std::string_view bytes(reinterpret_cast<const char*>(tensor.data), tensor.bytes);
    key += text(tensor.name, '\0', tensor.dtype, ' ', std::hash<std::string_view>{}(bytes));
  }
  std::shared_ptr<const Weight> weight = cache_[key].lock();
  if (weight == nullptr) cache_[key] = weight = std::make_shared<const Weight>(make());
  return weight;
}

}  // namespace bitmill::ort
