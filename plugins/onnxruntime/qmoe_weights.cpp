#include "qmoe_weights.hpp"

#include <array>

#include "operation.hpp"

namespace bitmill::ort {
namespace {

// Where each projection's tensors are among the inputs.
struct ProjectionInputs {
  size_t codes, scales, bias, zeros, global;
};
constexpr std::array kProjectionInputs = {ProjectionInputs{2, 3, 4, 11, 15}, ProjectionInputs{5, 6, 7, 12, 16},
                                          ProjectionInputs{8, 9, 10, 13, SIZE_MAX}};

// It has a first axis for the experts.
std::optional<Constant> per_expert(const Node& node, size_t input, int64_t experts) {
  if (!node.has(input)) return std::nullopt;
  Constant tensor = node.constant(input);
  if (tensor.shape.empty() || tensor.shape[0] != experts) refuse(tensor.name, " is not for ", experts, " experts");
  return tensor;
}

Constant slice_of(const std::optional<Constant>& tensor, const char* name, int64_t expert) {
  if (!tensor) refuse("it lacks ", name);
  return tensor->slice(expert);
}

// Bytes [K, N / 2] become [N, K / 2].
std::vector<uint8_t> transposed_nibbles(const std::byte* from, int64_t n, int64_t k) {
  std::vector<uint8_t> to(n * k / 2);
  for (int64_t col = 0; col < k; col += 2) {
    for (int64_t row = 0; row < n; row += 2) {
      const auto even = static_cast<uint8_t>(from[(col * n + row) / 2]),
                 odd = static_cast<uint8_t>(from[((col + 1) * n + row) / 2]);
      to[(row * k + col) / 2] = (even & 15) | odd << 4;
      to[((row + 1) * k + col) / 2] = even >> 4 | (odd & 0xf0);
    }
  }
  return to;
}

}  // namespace

bool Projection::exists(const Node& node, int number) { return node.has(kProjectionInputs.at(number - 1).codes); }

std::optional<Constant> Projection::bias(const Node& node, int number) {
  const size_t input = kProjectionInputs.at(number - 1).bias;
  return node.has(input) ? std::optional(node.constant(input)) : std::nullopt;
}

Projection::Projection(const Node& node, int number)
    : type_(node.word("quant_type", "int")),
      bits_(node.integer(text("fc", number, "_expert_weight_bits").c_str(), node.integer("expert_weight_bits", 4))),
      block_(std::max<int64_t>(node.integer("block_size", 0), 0)),
      prepacked_(node.integer("weights_prepacked", -1)),
      codes_(node.constant(kProjectionInputs.at(number - 1).codes)) {
  const ProjectionInputs& inputs = kProjectionInputs.at(number - 1);
  if (codes_.shape.size() != 3) refuse(codes_.name, " does not have three axes");
  scales_ = per_expert(node, inputs.scales, experts());
  zeros_ = per_expert(node, inputs.zeros, experts());
  global_ = per_expert(node, inputs.global, experts());
  if (type_ == "int" ? global_.has_value() : zeros_.has_value())
    refuse("it has tensors that its quant_type, ", type_, ", lacks");
  // -1 stands for the provider's own layout, which on the CPU is the plain one.
  if (type_ == "int" && prepacked_ != 0 && (prepacked_ != -1 || node.device() != BITMILL_CPU)) {
    refuse("its weights are prepacked for onnxruntime's own kernels; export them with weights_prepacked=0");
  }
}

Weight Projection::pack(int64_t expert, int32_t device) const {
  if (type_ == "int" && (bits_ == 2 || bits_ == 4 || bits_ == 8)) return pack_integers(expert, device);
  if (type_ == "fp8" && bits_ == 8) return pack_fp8(expert, device);
  if ((type_ == "fp4" || type_ == "nvfp4") && bits_ == 4) return pack_fp4(expert, device);
  refuse("its quant_type is ", type_, ", with ", bits_, " bits");
}

Weight Projection::pack_integers(int64_t expert, int32_t device) const {
  const int64_t n = codes_.shape[1], k = codes_.shape[2] * 8 / bits_, groups = block_ != 0 ? cdiv(k, block_) : 1;
  const bitmill_matrix codes = codes_.slice(expert).as_matrix(n, codes_.shape[2]);
  const bitmill_matrix scales = slice_of(scales_, "scales", expert).as_matrix(n, groups);
  auto tensors = sized<bitmill_tensors>();
  bitmill_matrix zeros{};
  std::vector<uint8_t> apart;
  if (zeros_ && block_ != 0) {
    zeros = zeros_->slice(expert).as_matrix(n, cdiv(groups * bits_, 8));
  } else if (zeros_) {  // neighbouring rows share a byte
    const auto* bytes = static_cast<const uint8_t*>(zeros_->slice(expert).as_matrix(1, cdiv(n * bits_, 8)).data);
    for (int64_t bit = 0; bit < n * bits_; bit += bits_)
      apart.push_back(bytes[bit / 8] >> bit % 8 & ((1 << bits_) - 1));
    zeros = matrix(apart.data(), zeros_->dtype, n, 1);
  }
  tensors.layout = "matmul-nbits";
  tensors.codes = &codes;
  tensors.scales = &scales;
  tensors.zeros = zeros_ ? &zeros : nullptr;
  tensors.bits = bits_;
  tensors.group_size = block_ != 0 ? block_ : k;
  return imported(tensors, device);
}

Weight Projection::pack_fp8(int64_t expert, int32_t device) const {
  constexpr int64_t kBlock = 128;
  const int64_t n = codes_.shape[1], k = codes_.shape[2];
  if (block_ != 0 && block_ != kBlock) refuse("its FP8 blocks have sides of ", block_);
  const bitmill_matrix codes = codes_.slice(expert).as_matrix(n, k);
  const bitmill_matrix scales = block_ != 0
                                    ? slice_of(scales_, "scales", expert).as_matrix(cdiv(n, kBlock), cdiv(k, kBlock))
                                    : slice_of(global_, "global scales", expert).as_matrix(1, 1);
  auto parts = sized<bitmill_codes>();
  parts.codes = &codes;
  parts.scales = &scales;
  return packed(block_ != 0 ? "fp8-block" : "fp8-tensor", k, parts, scales.dtype, device);
}

// The codes are [K, N / 2]. With NVFP4's weights_prepacked=1 they keep that shape, but their bytes are [N, K / 2].
Weight Projection::pack_fp4(int64_t expert, int32_t device) const {
  const bool is_mx = type_ == "fp4";
  const int64_t group = is_mx ? 32 : 16, k = codes_.shape[1], n = 2 * codes_.shape[2];
  if ((block_ != 0 && block_ != group) || k % group != 0 || codes_.dtype != BITMILL_U8)
    refuse(codes_.name, " is not FP4 in blocks of ", group);
  const bitmill_matrix scales = slice_of(scales_, "scales", expert).as_matrix(n, k / group);
  const bitmill_matrix global = slice_of(global_, "global scales", expert).as_matrix(1, 1);
  if (is_mx && (global.dtype != BITMILL_F32 || *static_cast<const float*>(global.data) != 1))
    refuse("its MXFP4 has a global scale other than 1");
  bitmill_matrix codes = matrix(codes_.slice(expert).data, BITMILL_U4X2, n, k / 2);
  std::vector<uint8_t> turned;
  if (is_mx || prepacked_ != 1) {
    turned = transposed_nibbles(codes_.slice(expert).data, n, k);
    codes.data = turned.data();
  }
  auto parts = sized<bitmill_codes>();
  parts.codes = &codes;
  parts.scales = &scales;
  parts.global_scale = is_mx ? nullptr : &global;
  return packed(is_mx ? "mxfp4" : "nvfp4", k, parts, BITMILL_DEFAULT_DTYPE, device);
}

}  // namespace bitmill::ort
