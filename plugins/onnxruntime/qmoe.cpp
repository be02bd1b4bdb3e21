// QMoE: a mixture of experts on given logits.
#include <algorithm>
#include <bitmill/experts.hpp>
#include <cmath>

#include "operation.hpp"
#include "qmoe_weights.hpp"

namespace bitmill::ort {
namespace {

// Where a gate's two sides come from.
enum class Sides : uint8_t { none, alternating, halves, apart };

struct Gating {
  int64_t activation;
  Sides sides;
  double limit = 0;
};

Gating read_gating(const Node& node) {
  constexpr float kGptOssAlpha = 1.702F;
  const std::string type = node.word("activation_type", "relu");
  const int64_t fusion = node.integer("swiglu_fusion", 0);
  const bool has_fc3 = Projection::exists(node, 3), is_gated = type == "swiglu" || type == "geglu";
  if (fusion < 0 || fusion > 2 || (fusion != 0 && (has_fc3 || !is_gated))) refuse("swiglu_fusion is ", fusion);
  // The first models of gpt-oss alternate without saying so.
  const Sides sides =
      has_fc3 ? Sides::apart : (!is_gated ? Sides::none : (fusion == 2 ? Sides::halves : Sides::alternating));
  if (type == "silu") return {BITMILL_GATE_SILU, sides};
  if ((type == "gelu" || type == "geglu") && !has_fc3) return {BITMILL_GATE_GELU_TANH, sides};
  if (type == "relu2" && !has_fc3) return {BITMILL_GATE_RELU2, sides};
  if (type != "swiglu") refuse("its activation is ", type, has_fc3 ? ", with fc3" : "");
  const float alpha = node.real("activation_alpha", 1), beta = node.real("activation_beta", 0);
  const float limit = node.real("swiglu_limit", HUGE_VALF);
  const bool is_plain = alpha == 1 && beta == 0;
  if (!is_plain && (alpha != kGptOssAlpha || beta != 1)) refuse("its SwiGLU has alpha = ", alpha, " and beta = ", beta);
  if (!(limit > 0)) refuse("swiglu_limit is ", limit);
  return {is_plain ? BITMILL_GATE_SILU : BITMILL_GATE_GPT_OSS, sides, std::isinf(limit) ? 0 : limit};
}

Weight alternated_halves(const Weight& whole) {
  const bitmill_weight_info info = whole.info();
  if (info.n % 2 != 0) refuse("fc1 has an odd number of rows");
  std::vector<bitmill_piece> pieces(2, sized<bitmill_piece>());
  for (int side = 0; side < 2; ++side) {
    pieces[side].weight = whole.get();
    pieces[side].first_row = side * info.n / 2;
    pieces[side].rows = info.n / 2;
  }
  const bitmill_found_spec found = find_spec(pieces, BITMILL_ALTERNATING);
  Weight joined(weight_spec(found), info.device);
  joined.assemble(pieces, BITMILL_ALTERNATING);
  return joined;
}

// One weight of every expert, back to back.
class Stack {
 public:
  Stack(int64_t experts, int32_t device, const std::function<Weight(int64_t)>& pack) {
    for (int64_t expert = 0; expert < experts; ++expert) {
      const Weight weight = pack(expert);
      const bitmill_weight_info info = weight.info();
      if (expert == 0) {
        format_ = info.format;
        spec_ = {sizeof(spec_), format_.c_str(), info.n, info.k, info.scale_dtype, info.zero_dtype, info.gathered_k};
        bytes_ = Buffer(device, experts * info.bytes);
      }
      Weight(spec_, device, static_cast<std::byte*>(bytes_.data()) + expert * info.bytes, info.bytes).copy_from(weight);
    }
  }

  [[nodiscard]] const bitmill_weight_spec& spec() const { return spec_; }
  [[nodiscard]] const Buffer& bytes() const { return bytes_; }

 private:
  std::string format_;
  bitmill_weight_spec spec_{};
  Buffer bytes_;
};

class Qmoe : public Operation {
 public:
  Qmoe(Node& node, const Gating& gating, const Projection& fc1, const Projection& fc2)
      : Operation(node),
        dtype_(node.feed(0)),
        count_(fc1.experts()),
        up_(count_, device(), up_packer(node, gating.sides, fc1)),
        down_(count_, device(), [&](int64_t expert) { return fc2.pack(expert, device()); }),
        experts_(make_experts(gating)),
        up_bias_(read_up_bias(node, gating.sides)),
        down_bias_(copy_to(device(), read_bias(node, 2, down_.spec().n))),
        activations_(node.word("quant_type", "int") == "int" ? allowed_activations(node)
                                                             : BITMILL_ACTIVATIONS_AS_GIVEN) {
    node.feed(1);
    for (int64_t id = 0; device() == BITMILL_CPU && id < count_; ++id)
      backwards_.push_back(static_cast<int32_t>(count_ - 1 - id));
    if (down_.spec().n != up_.spec().k) refuse("fc2 does not give back the input's size");
    router_.top_k = node.integer("k", 1);
    router_.renormalize = node.integer("normalize_routing_weights", 0);
    const bitmill_matrix logits = matrix(nullptr, dtype_, 0, count_, device());
    bitmill_router router = router_;
    router.logits = &logits;
    static_cast<void>(experts_.workspace_bytes(1, 0, options_for(router)));  // it refuses what a call would
  }

  void run(Call& call) const override {
    const bitmill_matrix x = call.input(0, "input", up_.spec().k);
    bitmill_matrix logits = call.input(1, "router_probs", count_);
    const bitmill_matrix up_bias = matrix(up_bias_.data(), dtype_, count_, up_.spec().n, device());
    const bitmill_matrix down_bias = matrix(down_bias_.data(), dtype_, count_, down_.spec().n, device());
    bitmill_router router = router_;
    router.logits = &logits;
    bitmill_moe_options options = options_for(router);
    // Of equal logits bitmill takes the first, and onnxruntime's CPU kernel the last. So there they are read backwards.
    const bitmill_matrix map = matrix(backwards_.data(), BITMILL_I32, 1, count_);
    Bytes reversed;
    if (!backwards_.empty()) {
      reversed = with_rows_reversed(logits);
      logits.data = reversed.data();
      options.expert_map = &map;
    }
    options.up_bias = up_bias.data != nullptr ? &up_bias : nullptr;
    options.down_bias = down_bias.data != nullptr ? &down_bias : nullptr;
    options.stream = call.stream();
    options.workspace_bytes = experts_.workspace_bytes(x.rows, 0, options);
    options.workspace = call.workspace(options.workspace_bytes);
    moe(x, experts_, call.output(x.cols), options);
  }

 private:
  using Bytes = std::vector<std::byte>;

  [[nodiscard]] int64_t element_bytes() const { return dtype_ == BITMILL_F32 ? 4 : 2; }

  [[nodiscard]] Bytes with_rows_reversed(const bitmill_matrix& logits) const {
    const int64_t size = element_bytes();
    Bytes result(logits.rows * count_ * size);
    for (int64_t i = 0; i < logits.rows * count_; ++i) {
      std::copy_n(static_cast<const std::byte*>(logits.data) + i * size, size,
                  &result[(i - i % count_ + backwards_[i % count_]) * size]);
    }
    return result;
  }

  [[nodiscard]] std::function<Weight(int64_t)> up_packer(const Node& node, Sides sides, const Projection& fc1) const {
    if (sides == Sides::apart) {
      const Projection fc3(node, 3);
      if (fc3.experts() != count_) refuse("fc1 and fc3 differ in their number of experts");
      return [&, fc3](int64_t expert) { return gated(fc1.pack(expert, device()), fc3.pack(expert, device())); };
    }
    if (sides == Sides::halves) return [&](int64_t expert) { return alternated_halves(fc1.pack(expert, device())); };
    return [&](int64_t expert) { return fc1.pack(expert, device()); };
  }

  [[nodiscard]] Experts make_experts(const Gating& gating) const {
    if (up_.spec().n != down_.spec().k * (gating.sides == Sides::none ? 1 : 2))
      refuse("fc1's rows do not fit fc2's columns");
    return {{sizeof(bitmill_experts_spec), count_, &up_.spec(), &down_.spec(), gating.activation, gating.limit, 0},
            up_.bytes(),
            down_.bytes()};
  }

  [[nodiscard]] Bytes read_bias(const Node& node, int number, int64_t cols) const {
    const std::optional<Constant> bias = Projection::bias(node, number);
    if (!bias) return {};
    if (bias->as_matrix(count_, cols).dtype != dtype_) refuse(bias->name, " does not have the input's type");
    return {bias->data, bias->data + bias->bytes};
  }

  // In the order of the up product's rows.
  [[nodiscard]] Buffer read_up_bias(const Node& node, Sides sides) const {
    const int64_t n = up_.spec().n, inner = n / 2, size = element_bytes();
    const bool is_apart = sides == Sides::apart;
    const Bytes first = read_bias(node, 1, is_apart ? inner : n), third = read_bias(node, 3, inner);
    if (!is_apart && !third.empty()) refuse("it has a bias for fc3, and no weights");
    if ((!is_apart && sides != Sides::halves) || (first.empty() && third.empty())) return copy_to(device(), first);
    Bytes both(count_ * n * size);
    for (int64_t i = 0; i < count_ * n; ++i) {
      const int64_t expert = i / n, side = i % 2, col = i % n / 2;
      const Bytes& from = is_apart && side == 1 ? third : first;
      const int64_t place = is_apart ? expert * inner + col : expert * n + side * inner + col;
      if (!from.empty()) std::copy_n(&from[place * size], size, &both[i * size]);
    }
    return copy_to(device(), both);
  }

  [[nodiscard]] bitmill_moe_options options_for(const bitmill_router& router) const {
    auto options = sized<bitmill_moe_options>();
    options.router = &router;
    options.activations = activations_;
    return options;
  }

  bitmill_dtype dtype_;
  int64_t count_;
  Stack up_, down_;
  Experts experts_;
  Buffer up_bias_, down_bias_;
  int64_t activations_;
  std::vector<int32_t> backwards_;
  bitmill_router router_ = sized<bitmill_router>();
};

}  // namespace

std::unique_ptr<Operation> read_qmoe(Node& node) {
  constexpr size_t kRouterWeights = 14, kFirstScaleOfX = 17;
  node.allow_only(kFirstScaleOfX,
                  {"k", "normalize_routing_weights", "use_sparse_mixer", "activation_type", "activation_alpha",
                   "activation_beta", "swiglu_fusion", "swiglu_limit", "swiglu_limit_after_activation", "quant_type",
                   "block_size", "weights_prepacked", "accuracy_level", "expert_weight_bits", "fc1_expert_weight_bits",
                   "fc2_expert_weight_bits", "fc3_expert_weight_bits"});
  for (const char* name : {"use_sparse_mixer", "swiglu_limit_after_activation"}) {
    if (node.integer(name, 0) != 0) refuse("it sets ", name);
  }
  if (node.device() == BITMILL_CPU && node.word("quant_type", "int") == "int" &&
      node.integer("normalize_routing_weights", 0) == 0) {
    refuse("normalize_routing_weights is 0, which onnxruntime's CPU kernel ignores, so the results would differ");
  }
  if (node.has(kRouterWeights)) refuse("it has router_weights");
  const Gating gating = read_gating(node);
  const Projection fc1(node, 1), fc2(node, 2);
  if (fc2.experts() != fc1.experts()) refuse("fc1 and fc2 differ in their number of experts");
  return std::make_unique<Qmoe>(node, gating, fc1, fc2);
}

}  // namespace bitmill::ort
