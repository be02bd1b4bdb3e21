// Decodes a small Llama with random INT4 weights, on a GPU if there is one. Each block is five calls of the library:
//
//   x --> norm, qkv --> attention --> o, residual --> norm, gate, up, SiLU --> down, residual
#include <bitmill/attention.hpp>
#include <bitmill/bitmill.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr int64_t kBlocks = 2;
constexpr int64_t kHidden = 256;
constexpr int64_t kInner = 512;
constexpr int64_t kHeads = 4;
constexpr int64_t kCacheHeads = 2;
constexpr int64_t kHeadSize = 64;
constexpr int64_t kJoined = (kHeads + 2 * kCacheHeads) * kHeadSize;
constexpr int64_t kVocabulary = 512;
constexpr int64_t kMostTokens = 32;
constexpr double kEpsilon = 1e-5;

// A matrix and its memory. Here uint16_t stands for BF16.
struct Array {
  template <class Value>
  Array(int32_t device, bitmill_dtype dtype, int64_t rows, const std::vector<Value>& values)
      : buffer(device, values.size() * sizeof(Value)),
        view(bitmill::matrix(buffer.data(), dtype, rows, static_cast<int64_t>(values.size()) / rows, device)) {
    buffer.copy_from_host(values.data());
  }

  bitmill::Buffer buffer;
  bitmill_matrix view;
};

uint16_t truncate_to_bf16(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return static_cast<uint16_t>(bits >> 16);
}

Array bf16_row(int32_t device, int64_t count, float value = 0) {
  return {device, BITMILL_BF16, 1, std::vector<uint16_t>(count, truncate_to_bf16(value))};
}

std::vector<uint16_t> random_bf16(int64_t count, float deviation, std::mt19937& random) {
  std::normal_distribution<float> normal(0, deviation);
  std::vector<uint16_t> values(count);
  for (uint16_t& value : values) value = truncate_to_bf16(normal(random));
  return values;
}

bitmill::Weight random_weight(int32_t device, int64_t n, int64_t k, std::mt19937& random) {
  const std::vector<uint16_t> dense = random_bf16(n * k, 1 / std::sqrt(static_cast<float>(k)), random);
  bitmill::Weight weight(bitmill::weight_spec("int4-g128", n, k), device);
  weight.quantize(bitmill::matrix(dense.data(), BITMILL_BF16, n, k));
  return weight;
}

bitmill::Weight random_gated_weight(int32_t device, std::mt19937& random) {
  const bitmill::Weight gate = random_weight(device, kInner, kHidden, random);
  return bitmill::gated(gate, random_weight(device, kInner, kHidden, random));
}

// The cosine or the sine of RoPE's angle, for each position and each pair of a head.
template <class Function>
Array rope_table(int32_t device, Function function) {
  std::vector<float> values;
  for (int64_t position = 0; position < kMostTokens; ++position) {
    for (int64_t pair = 0; pair < kHeadSize / 2; ++pair) {
      const double frequency = std::pow(1e4, -2.0 * static_cast<double>(pair) / kHeadSize);
      values.push_back(static_cast<float>(function(static_cast<double>(position) * frequency)));
    }
  }
  return {device, BITMILL_F32, kMostTokens, values};
}

struct Block {
  Block(int32_t device, std::mt19937& random)
      : qkv(random_weight(device, kJoined, kHidden, random)),
        o(random_weight(device, kHidden, kHeads * kHeadSize, random)),
        gate_up(random_gated_weight(device, random)),
        down(random_weight(device, kHidden, kInner, random)),
        keys(device, kMostTokens * kCacheHeads * kHeadSize * sizeof(uint16_t)),
        values(device, keys.size()) {}

  // One page, which holds the whole sequence.
  [[nodiscard]] bitmill_cache cache() const {
    auto cache = bitmill::sized<bitmill_cache>();
    cache.dtype = BITMILL_BF16;
    cache.device = keys.device();
    cache.pages = 1;
    cache.page_tokens = kMostTokens;
    cache.heads = kCacheHeads;
    cache.head_size = kHeadSize;
    cache.keys = {keys.data(), kMostTokens * kCacheHeads * kHeadSize, kCacheHeads * kHeadSize, kHeadSize};
    cache.values = cache.keys;
    cache.values.data = values.data();
    return cache;
  }

  bitmill::Weight qkv, o, gate_up, down;
  bitmill::Buffer keys, values;
};

class Model {
 public:
  Model(int32_t device, std::mt19937& random)
      : embeddings_(random_bf16(kVocabulary * kHidden, 1, random)),
        head_(random_weight(device, kVocabulary, kHidden, random)),
        gamma_(bf16_row(device, kHidden, 1)),
        cos_(rope_table(device, [](double angle) { return std::cos(angle); })),
        sin_(rope_table(device, [](double angle) { return std::sin(angle); })),
        x_(bf16_row(device, kHidden)),
        qkv_(bf16_row(device, kJoined)),
        heads_(bf16_row(device, kHeads * kHeadSize)),
        inner_(bf16_row(device, kInner)),
        logits_(device, BITMILL_F32, 1, std::vector<float>(kVocabulary)),
        length_(device, BITMILL_I32, 1, std::vector<int32_t>(1)),
        position_(device, BITMILL_I32, 1, std::vector<int32_t>(1)) {
    for (int64_t index = 0; index < kBlocks; ++index) blocks_.emplace_back(device, random);
    const Block& block = blocks_.front();
    workspace_ =
        bitmill::Buffer(device, std::max({block.qkv.workspace_bytes(1, normed()), block.o.workspace_bytes(1, added()),
                                          block.gate_up.workspace_bytes(1, normed(BITMILL_GATE_SILU)),
                                          block.down.workspace_bytes(1, added()), head_.workspace_bytes(1, normed())}));
  }

  // The logits after `token`. The cache must hold the tokens before `position`.
  std::vector<float> step(int64_t token, int32_t position) {
    const int32_t length = position + 1;
    x_.buffer.copy_from_host(&embeddings_[token * kHidden]);
    position_.buffer.copy_from_host(&position);
    length_.buffer.copy_from_host(&length);

    auto rope = bitmill::sized<bitmill_attention_options>();
    rope.cos = &cos_.view;
    rope.sin = &sin_.view;
    rope.positions = &position_.view;
    for (const Block& block : blocks_) {
      bitmill::matmul(x_.view, block.qkv, qkv_.view, normed());
      bitmill::attention(qkv_.view, block.cache(), length_.view, heads_.view, rope);
      bitmill::matmul(heads_.view, block.o, x_.view, added());
      bitmill::matmul(x_.view, block.gate_up, inner_.view, normed(BITMILL_GATE_SILU));
      bitmill::matmul(inner_.view, block.down, x_.view, added());
    }
    bitmill::matmul(x_.view, head_, logits_.view, normed());

    std::vector<float> logits(kVocabulary);
    logits_.buffer.copy_to_host(logits.data());
    return logits;
  }

 private:
  // The calls run in order on one stream, so they can share a workspace.
  [[nodiscard]] bitmill_matmul_options plain() const {
    auto options = bitmill::sized<bitmill_matmul_options>();
    options.workspace = workspace_.data();
    options.workspace_bytes = workspace_.size();
    return options;
  }

  [[nodiscard]] bitmill_matmul_options normed(int64_t gate = 0) const {
    bitmill_matmul_options options = plain();
    options.norm_gamma = &gamma_.view;
    options.norm_epsilon = kEpsilon;
    options.gate = gate;
    return options;
  }

  [[nodiscard]] bitmill_matmul_options added() const {
    bitmill_matmul_options options = plain();
    options.residual = &x_.view;
    return options;
  }

  std::vector<uint16_t> embeddings_;
  std::vector<Block> blocks_;
  bitmill::Weight head_;
  Array gamma_, cos_, sin_, x_, qkv_, heads_, inner_, logits_, length_, position_;
  bitmill::Buffer workspace_;
};

// The prompt goes in a token at a time too, since bitmill's attention is for decoding only.
std::vector<int64_t> generate(Model& model, std::vector<int64_t> tokens) {
  for (int32_t position = 0; position + 1 < kMostTokens; ++position) {
    const std::vector<float> logits = model.step(tokens[position], position);
    const bool is_last = static_cast<size_t>(position) + 1 == tokens.size();
    if (is_last) tokens.push_back(std::max_element(logits.begin(), logits.end()) - logits.begin());
  }
  return tokens;
}

}  // namespace

int main() try {
  auto gpu = bitmill::sized<bitmill_device_info>();
  const int32_t device = bitmill_get_device_info(0, &gpu) == BITMILL_OK ? 0 : BITMILL_CPU;
  std::mt19937 random(std::mt19937::default_seed);
  Model model(device, random);

  const std::vector<int64_t> text = generate(model, {1, 2, 3});
  std::cout << "on " << (device == BITMILL_CPU ? "the CPU" : gpu.name) << ":";
  for (const int64_t token : text) std::cout << " " << token;
  std::cout << "\n";

  // Only through the cache can the first token change what follows the third.
  const std::vector<int64_t> other = generate(model, {4, 2, 3});
  const bool remembers = !std::equal(text.begin() + 1, text.end(), other.begin() + 1);
  const bool repeats = generate(model, {1, 2, 3}) == text;
  std::cout << "another prompt gives " << (remembers ? "another" : "the same") << " text, and the first again "
            << (repeats ? "the same" : "another") << "\n";
  return remembers && repeats ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bitmill::Error& error) {
  std::cerr << "bitmill: " << error.what() << "\n";
  return EXIT_FAILURE;
}
