// A GPU must pack the host's bytes, and refuse what the host refuses in the same words.
#include <bitmill/layouts.h>
#include <bitmill/shards.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "support/target.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes packed_bytes(const Weight& weight) {
  const bitmill_weight_info info = weight.info();
  Bytes bytes(info.bytes);
  check(bitmill_copy(bytes.data(), BITMILL_CPU, info.data, info.device, info.bytes, nullptr));
  return bytes;
}

// A fill must leave none of these bytes, and an error all of them.
Weight littered(Weight weight) {
  const bitmill_weight_info info = weight.info();
  const Bytes litter(info.bytes, 0xa5);
  check(bitmill_copy(info.data, info.device, litter.data(), BITMILL_CPU, info.bytes, nullptr));
  return weight;
}

struct Outcome {
  std::string error;
  Bytes bytes;
};

// `status` is that of the call which has just filled the weight.
Outcome outcome(bitmill_status status, const Weight& weight) {
  std::string error = status == BITMILL_OK ? "" : bitmill_last_error();
  return {std::move(error), packed_bytes(weight)};
}

struct Checkpoint {
  std::string layout;
  int bits;
  int64_t group = 32;
  bool symmetric = false, act_order = false;

  [[nodiscard]] bool has_bytes() const { return layout == "matmul-nbits"; }
  [[nodiscard]] bool is_transposed() const { return !has_bytes() && !layout.starts_with("compressed"); }

  // The elements that hold so many fields.
  [[nodiscard]] int64_t words(int64_t fields) const {
    if (layout.ends_with("padded")) return (fields + 32 / bits - 1) / (32 / bits);
    if (layout.ends_with("planar") && 32 % bits != 0) return (fields + 31) / 32 * bits;
    return has_bytes() ? (fields * bits + 7) / 8 : (fields * bits + 31) / 32;
  }
};

class Packing : public OnTarget {
 protected:
  struct Shape {
    int64_t n, k;
  };
  using Fill = std::function<Outcome(int place)>;

  // The emulator takes one of each list in turn, and a GPU takes all.
  template <class T>
  std::vector<T> some_of(std::vector<T> all, size_t turn) const {
    return target().is_gpu() ? all : std::vector{all[turn % all.size()]};
  }

  // Shapes, and ways to lie in memory. There are five and three, so that turns meet every combination.
  std::vector<std::pair<Shape, Placement>> next_cases(bool with_large = true) {
    std::vector<std::pair<Shape, Placement>> cases;
    const Placement scattered{.offset = 1, .gap = 3, .step = 2, .transposed = true};
    for (const Shape shape : some_of<Shape>({{40, 256}, {131, 45}, {9, 1100}, {1, 1}, {72, 203}}, ++turn_)) {
      for (const Placement& placement : some_of<Placement>({{}, {.offset = 1}, scattered}, turn_)) {
        cases.emplace_back(shape, placement);
      }
    }
    if (with_large && target().is_gpu()) cases.emplace_back(Shape{136, 2048}, Placement{});
    return cases;
  }

  // With no words, the fill must succeed.
  static testing::AssertionResult agrees(const Fill& fill, const std::string& words = "") {
    const Outcome host = fill(BITMILL_CPU), own = fill(device());
    if (own.error != host.error || words.empty() != own.error.empty() || !says(own.error, words)) {
      return testing::AssertionFailure() << "the host says \"" << host.error << "\" and the GPU \"" << own.error << '"';
    }
    const Bytes expected = words.empty() ? host.bytes : Bytes(own.bytes.size(), 0xa5);
    const auto differs = std::ranges::mismatch(own.bytes, expected).in1;
    if (differs == own.bytes.end()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "byte " << differs - own.bytes.begin() << " of " << own.bytes.size()
                                       << " differs";
  }

  static Fill quantizing(const Format& format, const Values& dense, bitmill_dtype dtype,
                         const Placement& placement = {}) {
    return [=](int place) {
      const Weight weight = littered({place, format, dense.rows, dense.cols});
      return outcome(bitmill_weight_quantize(weight.get(), Tensor(place, dtype, dense, placement).matrix(), nullptr),
                     weight);
    };
  }

  static Fill packing(const Quantized& values, const Placement& placement = {}) {
    return [=](int place) {
      const Weight weight = littered({place, values.format, values.n(), values.k()});
      return outcome(weight.try_pack(Sources(values, place, placement).codes()), weight);
    };
  }

  // The pieces have no weights yet: piece i is of sources[i].
  static Fill joining(const std::vector<Quantized>& sources, const std::vector<bitmill_piece>& cuts, int32_t axis,
                      const Values& map = {}, int64_t inputs = 0) {
    return [=](int place) {
      std::vector<Weight> weights;
      std::vector<bitmill_piece> pieces = cuts;
      for (size_t i = 0; i < pieces.size(); ++i) {
        weights.push_back(map.empty() ? Weight(place, sources[i]) : gathered_weight(place, sources[i], map, inputs));
        pieces[i].size = sizeof(bitmill_piece);
        pieces[i].weight = weights.back().get();
      }
      auto found = sized<bitmill_found_spec>();
      check(bitmill_pieces_find_spec(pieces.data(), pieces.size(), axis, &found, nullptr));
      const Weight weight = littered({place, found});
      return outcome(bitmill_weight_assemble(weight.get(), pieces.data(), pieces.size(), axis, nullptr), weight);
    };
  }

  static bitmill_piece cut(int64_t first_row, int64_t row_step, int64_t first_col, int64_t cols) {
    return {0, nullptr, first_row, 0, row_step, first_col, cols};
  }

  // Any bits are valid codes and zero points. `spoil` may change the scales and zeros after the spec has been found.
  Fill importing(
      const Checkpoint& kind, Shape shape, const Placement& placement,
      const std::function<void(Values& scales, Values& zeros)>& spoil = [](Values&, Values&) {}) {
    const int64_t n = (shape.n + 7) / 8 * 8, k = shape.k, groups = (k + kind.group - 1) / kind.group;
    const auto stored = [&](int64_t rows, int64_t cols, const auto& cell) {
      if (kind.is_transposed()) std::swap(rows, cols);
      return make_grid(rows, cols, [&](int64_t, int64_t) { return cell(); });
    };
    const auto word = [&] { return random_.integer(0, kind.has_bytes() ? 255 : 0xffffffff); };
    const auto safe_word = [&] { return kind.layout == "gptq" ? word() & 0x77777777 : word(); };
    const Values codes = kind.layout == "awq" ? stored(kind.words(n), k, word)
                                              : stored(n, kind.words(kind.has_bytes() ? groups * kind.group : k), word);
    const Values scales = stored(n, groups, [&] { return std::ldexp(random_.integer(-999, 999), -12); });
    const Values zeros =
        kind.has_bytes() ? stored(n, kind.words(groups), word) : stored(kind.words(n), groups, safe_word);
    Values g_idx = random_map(k, k, random_), bad_scales = scales, bad_zeros = zeros;
    for (double& input : g_idx.cells) input = std::floor(input / static_cast<double>(kind.group));
    spoil(bad_scales, bad_zeros);
    return [=](int place) {
      const bitmill_dtype type = kind.has_bytes() ? BITMILL_U8 : BITMILL_I32;
      const Tensor own_codes(place, type, codes, placement), own_scales(place, BITMILL_F16, scales, placement);
      const Tensor own_zeros(place, type, zeros, placement), own_g_idx(place, BITMILL_I32, g_idx, placement);
      const bitmill_tensors tensors{sizeof(tensors),
                                    kind.layout.c_str(),
                                    own_codes.matrix(),
                                    own_scales.matrix(),
                                    kind.symmetric ? nullptr : own_zeros.matrix(),
                                    kind.act_order ? own_g_idx.matrix() : nullptr,
                                    kind.bits,
                                    kind.group,
                                    k,
                                    kind.symmetric,
                                    0};
      auto found = sized<bitmill_found_spec>();
      check(bitmill_tensors_find_spec(&tensors, &found, nullptr));
      const Weight weight = littered({place, found});
      own_scales.write(bad_scales);
      own_zeros.write(bad_zeros);
      const bitmill_status finding = bitmill_tensors_find_spec(&tensors, &found, nullptr);
      const bitmill_status status = bitmill_weight_import(weight.get(), &tensors, nullptr);
      EXPECT_EQ(finding, status);
      return outcome(status, weight);
    };
  }

  // Rows of few bits, which tie, and of many. Some are tiny, huge, all zero or far from zero.
  Values awkward_values(Shape shape, int least_exponent, int most_exponent) {
    Values values(shape.n, shape.k);
    for (int64_t row = 0; row < shape.n; ++row) {
      const auto exponent = static_cast<int>(random_.one_in(4) ? random_.integer(least_exponent, most_exponent) : -3);
      const double centre = random_.one_in(5) ? 0.5 : 0, width = random_.pick({0.0, 0.01, 0.5, 0.5, 0.5});
      for (int64_t col = 0; col < shape.k; ++col) {
        const double value = centre + random_.real(-width, width);
        values(row, col) = std::ldexp(row % 3 == 0 ? std::round(32 * value) / 32 : value, exponent);
      }
    }
    return values;
  }

  Random random_;
  size_t turn_ = 0;
};

TEST_P(Packing, Quantizing) {
  const std::vector<bitmill_dtype> dtypes = {BITMILL_F16, BITMILL_BF16, BITMILL_F32};
  size_t formats = 0;
  for (const Format& format : varied_formats()) {
    // Making values takes far longer than packing them, so a format gets the large shape in only one type.
    const bitmill_dtype of_large = dtypes[formats++ % dtypes.size()];
    for (const bitmill_dtype dtype : some_of(dtypes, turn_ / 3)) {
      for (const auto& [shape, placement] : next_cases(dtype == of_large)) {
        const bool is_narrow = dtype == BITMILL_F16 || format.scale_dtype == BITMILL_F16;
        const Values dense = awkward_values(shape, dtype == BITMILL_F16 ? -24 : -145, is_narrow ? 14 : 126);
        EXPECT_TRUE(agrees(quantizing(format, dense, dtype, placement))) << format << ", K = " << shape.k;
      }
    }
  }
}

TEST_P(Packing, ScalesThatSpanManyBlocks) {
  for (const char* name : {"fp8-block", "fp8-tensor", "nvfp4"}) {
    EXPECT_TRUE(agrees(quantizing({name}, awkward_values({130, 150}, -9, 9), BITMILL_BF16))) << name;
  }
  EXPECT_TRUE(agrees(quantizing({"fp8-tensor"}, awkward_values({1, 16400}, -9, 9), BITMILL_F32)));
}

TEST_P(Packing, Codes) {
  for (const Format& format : varied_formats()) {
    for (const auto& [shape, placement] : next_cases()) {
      EXPECT_TRUE(agrees(packing(random_weight(format, shape.n, shape.k, random_), placement)))
          << format << ", K = " << shape.k;
    }
  }
}

TEST_P(Packing, PairedAndSignedCodesWithScalesOnTheHost) {
  for (const bitmill_dtype dtype : {BITMILL_U4X2, BITMILL_I8}) {
    for (const char* name : {"int4-g32", dtype == BITMILL_I8 ? "int8-g64" : "nvfp4"}) {
      for (const auto& each : next_cases()) {
        const Quantized values = random_weight({name}, each.first.n, each.first.k, random_);
        const Values codes = make_grid(
            values.n(), dtype == BITMILL_I8 ? values.k() : (values.k() + 1) / 2,
            [&](int64_t, int64_t) { return dtype == BITMILL_I8 ? random_.integer(-8, 7) : random_.integer(0, 255); });
        EXPECT_TRUE(agrees([&](int place) {
          const Sources on_host(values);
          const Tensor own(place, dtype, codes, each.second);
          bitmill_codes parts = on_host.codes();
          parts.codes = own.matrix();
          const Weight weight = littered({place, values.format, values.n(), values.k()});
          return outcome(weight.try_pack(parts), weight);
        })) << name
            << ", K = " << values.k();
      }
    }
  }
}

TEST_P(Packing, Checkpoints) {
  const std::vector<Checkpoint> kinds = {{"gptq", 4},
                                         {"gptqmodel", 8},
                                         {"gptqmodel", 2},
                                         {"gptq-masked", 3},
                                         {"gptq-v2", 4, 48},
                                         {"gptq-planar", 7},
                                         {"gptq-planar", 8},
                                         {"awq", 4},
                                         {"awq", 5},
                                         {"compressed-tensors", 4},
                                         {"compressed-tensors", 8, 20},
                                         {"compressed-tensors-padded", 6},
                                         {"matmul-nbits", 4},
                                         {"matmul-nbits", 2},
                                         {"matmul-nbits", 8}};
  for (Checkpoint kind : kinds) {
    for (const bool act_order : {false, true}) {
      for (const auto& [shape, placement] : next_cases()) {
        kind.act_order = act_order;
        kind.symmetric = random_.one_in(3);
        EXPECT_TRUE(agrees(importing(kind, shape, placement)))
            << kind.layout << " of " << kind.bits << " bits, K = " << shape.k;
      }
    }
  }
}

TEST_P(Packing, SlicesAndJoins) {
  const int64_t n = target().is_gpu() ? 256 : 21, k = 300;
  for (const Format& format : varied_formats()) {
    const Quantized first = random_weight(format, n, k, random_), second = random_weight(format, n, k, random_);
    const bitmill_piece whole = cut(0, 1, 0, 0);
    const Values map = random_map(k - 9, k, random_), order = random_map(k, k, random_);
    const std::vector<Fill> fills = {
        joining({first}, {cut(3, 2, 128, 150)}, BITMILL_ALONG_N),
        joining({first}, {cut(0, 1, 37, 200)}, BITMILL_ALONG_N),
        joining({first, second, first}, {whole, cut(16, 1, 0, 0), cut(0, 3, 0, 0)}, BITMILL_ALONG_N),
        joining({first, second}, {whole, whole}, BITMILL_ALTERNATING),
        joining({first, first}, {cut(0, 1, 0, 128), cut(0, 1, 128, 0)}, BITMILL_ALONG_K),
        joining({first, first, first}, {cut(0, 1, 5, 70), cut(0, 1, 0, 9), whole}, BITMILL_ALONG_K),
        joining({first, second}, {whole, whole}, BITMILL_ALTERNATING, map, k - 9),
        joining({first, second}, {whole, whole}, BITMILL_ALTERNATING, order, k),
        joining({first}, {cut(3, 2, 37, 200)}, BITMILL_ALONG_N, map, k - 9)};
    for (const Fill& fill : some_of(fills, ++turn_)) EXPECT_TRUE(agrees(fill)) << format;
  }
  const Quantized coarse = random_weight({"int4-g128", BITMILL_F16}, n, k, random_);
  const Quantized fine = random_weight({"int4-g32-zeros"}, n, k, random_);
  EXPECT_TRUE(agrees(joining({coarse, fine}, {cut(0, 1, 0, 0), cut(0, 1, 0, 0)}, BITMILL_ALONG_N)));
}

TEST_P(Packing, TheSourceMayLieInTheWeight) {
  const Values dense = awkward_values({33, 128}, -9, 9);
  EXPECT_TRUE(agrees([&](int place) {
    const Tensor source(place, BITMILL_F32, dense);
    const Weight weight(place, {"bf16"}, dense.rows, dense.cols, source.matrix()->data,
                        dense.cells.size() * sizeof(float));
    return outcome(bitmill_weight_quantize(weight.get(), source.matrix(), nullptr), weight);
  }));
}

TEST_P(Packing, BadDenseValues) {
  Values dense = awkward_values({40, 50}, -3, 3);
  dense(39, 49) = NAN;
  for (const char* name : {"int4-g32-zeros", "int8-channel", "fp8-block", "fp8-tensor", "nvfp4", "bf16"}) {
    EXPECT_TRUE(agrees(quantizing({name}, dense, BITMILL_BF16), "dense[39, 49] is NaN")) << name;
  }
  dense(39, 49) = 0x1p100;
  EXPECT_TRUE(agrees(quantizing({"int4-g32", BITMILL_F16}, dense, BITMILL_F32), "[39, 32], whose scale overflows"));
  EXPECT_TRUE(agrees(quantizing({"fp16"}, dense, BITMILL_F32), "row 39, which overflows"));
}

TEST_P(Packing, BadCodesAndScales) {
  const auto refuses = [&](const char* name, const std::string& words, const auto& spoil) {
    Quantized values = random_weight({name}, 40, 50, random_);
    spoil(values);
    return agrees(packing(values), words);
  };
  EXPECT_TRUE(refuses("int4-g32", "codes[39, 49] is 16", [](Quantized& it) { it.codes(39, 49) = 16; }));
  EXPECT_TRUE(refuses("mxfp4", "codes[9, 18] is 128", [](Quantized& it) { it.codes(9, 18) = 128; }));
  EXPECT_TRUE(refuses("fp8-block", "codes[8, 31] is 255", [](Quantized& it) { it.codes(8, 31) = 255; }));
  EXPECT_TRUE(refuses("bf16", "codes[0, 7]", [](Quantized& it) { it.scales(0, 7) = HUGE_VAL; }));
  EXPECT_TRUE(refuses("int8-g32", "scales[39, 1] is NaN", [](Quantized& it) { it.scales(39, 1) = NAN; }));
  EXPECT_TRUE(refuses("int4-g32-zeros", "zeros[2, 0] is 16", [](Quantized& it) { it.zeros(2, 0) = 16; }));
  EXPECT_TRUE(refuses("nvfp4", "must not be zero", [](Quantized& it) {
    it.global = Values(1, 1, 0);
    it.global_divides = true;
  }));
}

TEST_P(Packing, BadCheckpointsAndJoins) {
  EXPECT_TRUE(agrees(importing({"awq", 4}, {40, 70}, {}, [](Values& scales, Values&) { scales(2, 39) = NAN; }),
                     "scales[2, 39] is NaN"));
  EXPECT_TRUE(agrees(importing({"gptq", 4}, {40, 70}, {}, [](Values&, Values& zeros) { zeros(2, 4) = 15; }),
                     "output 32 in group 2"));
  Quantized left = random_weight({"nvfp4"}, 40, 32, random_);
  left.global = Values(40, 1, 2);
  Quantized right = left;
  right.global(35, 0) = 3;
  EXPECT_TRUE(agrees(joining({left, right}, {cut(0, 1, 0, 0), cut(0, 1, 0, 0)}, BITMILL_ALONG_K), "in row 35"));
}

BITMILL_SUITE(Packing, main_kernel_targets());

}  // namespace
}  // namespace bitmill::tests
