// The three quantized matmul operators.
#include <algorithm>
#include <cmath>
#include <utility>

#include "operation.hpp"

namespace bitmill::ort {
namespace {

constexpr size_t kBias = 5, kFp8Bias = 4;

class Matmul : public Operation {
 public:
  Matmul(Node& node, size_t bias, const std::function<std::shared_ptr<const Weight>()>& pack)
      : Operation(node), dtype_(node.feed(0)), feeds_bias_(node.has(bias) && !node.is_constant(bias)) {
    if (feeds_bias_) node.feed(bias);
    weight_ = pack();
    n_ = weight_->info().n;
    k_ = weight_->info().k;
    if (!node.is_constant(bias)) return;
    const Constant values = node.constant(bias);
    if (values.as_matrix(1, n_).dtype != dtype_) refuse(values.name, " does not have the type of A");
    bias_ = copy_to(device(), values.all());
  }

  void quantize_x(int64_t activations, Buffer scale = {}) {
    activations_ = activations;
    scale_ = std::move(scale);
  }

  void run(Call& call) const override {
    const bitmill_matrix x = call.input(0, "A", k_), y = call.output(n_);
    const bitmill_matrix bias = feeds_bias_ ? call.input(1, "bias", n_) : matrix(bias_.data(), dtype_, 1, n_, device());
    const bitmill_matrix scale = matrix(scale_.data(), BITMILL_F32, 1, 1, device());
    auto options = sized<bitmill_matmul_options>();
    options.bias = bias.data != nullptr ? &bias : nullptr;
    options.activations = activations_;
    options.activation_scale = scale.data != nullptr ? &scale : nullptr;
    options.stream = call.stream();
    options.workspace_bytes = weight_->workspace_bytes(x.rows, options);
    options.workspace = call.workspace(options.workspace_bytes);
    matmul(x, *weight_, y, options);
  }

 private:
  bitmill_dtype dtype_;
  bool feeds_bias_;
  std::shared_ptr<const Weight> weight_;
  int64_t n_, k_;
  Buffer bias_, scale_;
  int64_t activations_ = BITMILL_ACTIVATIONS_AS_GIVEN;
};

int64_t size_attribute(const Node& node, const char* name, std::optional<int64_t> usual = std::nullopt) {
  const int64_t value = node.integer(name, usual);
  if (value < 1 || value > INT32_MAX) refuse(name, " is ", value);
  return value;
}

Weight pack_nbits(const Node& node) {
  const int64_t n = size_attribute(node, "N"), k = size_attribute(node, "K");
  const int64_t bits = node.integer("bits", 4), group = size_attribute(node, "block_size"), groups = cdiv(k, group);
  if (bits != 2 && bits != 4 && bits != 8) refuse("bits is ", bits);
  const bitmill_matrix codes = node.constant(1).as_matrix(n, groups * group * bits / 8);
  const bitmill_matrix scales = node.constant(2).as_matrix(n, groups);
  bitmill_matrix zeros{}, g_idx{};
  auto tensors = sized<bitmill_tensors>();
  if (node.has(3)) {
    const Constant points = node.constant(3);
    zeros = points.as_matrix(n, points.dtype == BITMILL_U8 ? cdiv(groups * bits, 8) : groups);
    tensors.zeros = &zeros;
  }
  if (node.has(4)) {
    const Constant order = node.constant(4);
    g_idx = order.as_matrix(1, order.count() == k ? k : groups * group);
    g_idx.cols = k;
    tensors.g_idx = &g_idx;
  }
  tensors.layout = "matmul-nbits";
  tensors.codes = &codes;
  tensors.scales = &scales;
  tensors.bits = bits;
  tensors.group_size = group;
  tensors.k = k;
  return imported(tensors, node.device());
}

// For the operators that take their sizes from B. Their first versions also had them as attributes.
bitmill_matrix read_codes(const Node& node, int64_t per_byte) {
  const Constant codes = node.constant(1);
  if (codes.shape.size() != 2) refuse(codes.name, " is not a matrix");
  const int64_t n = codes.shape[0], k = codes.shape[1] * per_byte;
  if (node.integer("N", n) != n || node.integer("K", k) != k) refuse(codes.name, " does not have the node's N and K");
  return codes.as_matrix(n, k / per_byte);
}

Weight pack_fp8(const Node& node) {
  const bitmill_matrix codes = read_codes(node, 1);
  const int64_t group = size_attribute(node, "block_size", 128);
  const bitmill_matrix scales = node.constant(2).as_matrix(codes.rows, cdiv(codes.cols, group));
  auto parts = sized<bitmill_codes>();
  parts.codes = &codes;
  parts.scales = &scales;
  return packed(group < codes.cols ? text("fp8-g", group) : "fp8-channel", codes.cols, parts, scales.dtype,
                node.device());
}

Weight pack_fp4(const Node& node) {
  constexpr int64_t kGroup = 16;
  bitmill_matrix codes = read_codes(node, 2);
  codes.dtype = BITMILL_U4X2;
  const int64_t n = codes.rows, k = 2 * codes.cols, block = size_attribute(node, "block_size", kGroup),
                groups = cdiv(k, kGroup);
  if (block < k && block % kGroup != 0) refuse("block_size is ", block, ", which is no multiple of ", kGroup);
  const Constant given = node.constant(2);
  const int64_t blocks = given.as_matrix(n, cdiv(k, block)).cols;
  if (given.dtype != BITMILL_U8 && given.dtype != BITMILL_E4M3) refuse(given.name, " does not hold E4M3");
  std::vector<std::byte> repeated(n * groups);  // a larger block's scale serves each of its groups
  for (int64_t i = 0; i < n * groups; ++i) repeated[i] = given.data[i / groups * blocks + i % groups * kGroup / block];
  const bitmill_matrix scales = matrix(repeated.data(), BITMILL_E4M3, n, groups),
                       global = node.constant(3).as_matrix(1, 1);
  auto parts = sized<bitmill_codes>();
  parts.codes = &codes;
  parts.scales = &scales;
  parts.global_scale = &global;
  return packed("nvfp4", k, parts, BITMILL_DEFAULT_DTYPE, node.device());
}

std::unique_ptr<Matmul> read_matmul(Node& node, size_t bias, std::initializer_list<size_t> weight,
                                    Weight (*pack)(const Node&)) {
  return std::make_unique<Matmul>(node, bias, [&] { return node.shared_weight(weight, [&] { return pack(node); }); });
}

}  // namespace

std::unique_ptr<Operation> read_matmul_nbits(Node& node) {
  node.allow_only(kBias + 1, {"N", "K", "bits", "block_size", "accuracy_level", "weight_prepacked"});
  if (node.integer("weight_prepacked", 0) != 0) refuse("its weight is prepacked for onnxruntime's own kernels");
  std::unique_ptr<Matmul> operation = read_matmul(node, kBias, {1, 2, 3, 4}, pack_nbits);
  operation->quantize_x(allowed_activations(node));
  return operation;
}

std::unique_ptr<Operation> read_block_fp8(Node& node) {
  constexpr size_t kScaleOfA = 3;
  node.allow_only(kFp8Bias + 1, {"N", "K", "block_size"});
  std::unique_ptr<Matmul> operation = read_matmul(node, kFp8Bias, {1, 2}, pack_fp8);
  if (!node.has(kScaleOfA)) return operation;
  const Constant scale = node.constant(kScaleOfA);
  const float value = scale.as_matrix(1, 1).dtype == BITMILL_F32 ? *reinterpret_cast<const float*>(scale.data) : 0;
  if (!std::isnormal(value) || value < 0) refuse(scale.name, " is not a positive float32");
  operation->quantize_x(BITMILL_ACTIVATIONS_FP8, copy_to(node.device(), scale.all()));
  return operation;
}

// The operator's definition leaves its input_scale unused.
std::unique_ptr<Operation> read_block_fp4(Node& node) {
  node.allow_only(kBias + 1, {"N", "K", "block_size"});
  return read_matmul(node, kBias, {1, 2, 3}, pack_fp4);
}

}  // namespace bitmill::ort
