// Random mixtures of experts against FP64: every kernel, schedule and option.
#include "support/experts.hpp"

#include <cmath>

#include "families/stream/grouped_specs.hpp"
#include "families/wgmma/grouped_specs.hpp"
#include "support/decoders.hpp"
#include "support/numbers.hpp"
#include "support/plans.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

class Moe : public OnTarget {
 protected:
  struct Sizes {
    int64_t experts, k, inner, n;
  };

  // x is small, so that the gates are near 1, where the activations differ most.
  MoeInputs random_inputs(bitmill_dtype dtype, const Sizes& sizes, int64_t m, int64_t top_k) {
    Values x = random_values(dtype, m, sizes.k, random_);
    for (double& value : x.cells) value = rounded(dtype, value / 16);
    return {dtype, x, make_grid(m, top_k, [&](int64_t, int64_t) { return random_.integer(-1, sizes.experts); }),
            random_values(dtype, m, top_k, random_)};
  }

  // change(mixture, inputs) may set any option.
  void expect_right(const Format& format, const Sizes& sizes, bitmill_dtype dtype, int64_t m, int64_t top_k,
                    const std::function<void(Mixture&, MoeInputs&)>& change = {}, int64_t sides = 2) {
    const Stack up = random_stack(device(), format, sizes.experts, sides * sizes.inner, sizes.k, random_);
    const Stack down = random_stack(device(), format, sizes.experts, sizes.n, sizes.inner, random_);
    Mixture mixture{device(), up, down};
    MoeInputs inputs = random_inputs(dtype, sizes, m, top_k);
    if (change) change(mixture, inputs);
    EXPECT_TRUE(within_bound(run_moe(mixture, inputs), moe_reference(mixture, inputs)))
        << format << ' ' << name_of(dtype) << " E=" << sizes.experts << " K=" << sizes.k << " I=" << sizes.inner
        << " N=" << sizes.n << " M=" << m << " top_k=" << top_k << ' ' << inputs.up_schedule;
  }

  Random random_;
};

TEST_P(Moe, EveryFormat) {
  for (const Format& format : varied_formats()) {
    expect_right(format, {3, 150, 37, 41}, random_.pick(dtypes(format)), 3, 2);
  }
}

// With two ids each, 80 tokens are the most that need no sorting.
TEST_P(Moe, FewAndManyTokens) {
  for (const int64_t m : {1, 2, 8, 9, 17, 80, 81, 200}) expect_right({"int4-g32"}, {3, 72, 24, 19}, BITMILL_BF16, m, 2);
  expect_right({"int8-channel"}, {2, 1, 1, 1}, BITMILL_F16, 2, 128);
  expect_right({"int8-channel"}, {70, 16, 8, 521}, BITMILL_F16, 1, 11);
}

TEST_P(Moe, EveryActivationWithAndWithoutAGate) {
  for (int64_t activation = BITMILL_GATE_SILU; activation <= BITMILL_GATE_GPT_OSS; ++activation) {
    for (const double limit : {0.0, 0.5}) {
      const auto change = [&](Mixture& mixture, MoeInputs& /*inputs*/) {
        mixture.activation = activation;
        mixture.limit = limit;
      };
      expect_right({"mxfp4"}, {2, 200, 21, 9}, BITMILL_F16, 3, 2, change);
      if (limit == 0 && activation != BITMILL_GATE_GPT_OSS) {
        expect_right({"mxfp4"}, {2, 200, 21, 9}, BITMILL_F16, 3, 2, change, 1);
      }
    }
  }
}

TEST_P(Moe, RandomOptionsAndPlacements) {
  for (int trial = 0; trial < 40; ++trial) {
    const Sizes sizes{random_.integer(1, 5), random_.integer(1, 300), random_.integer(1, 70), random_.integer(1, 70)};
    const Format format = random_format(random_);
    const bitmill_dtype dtype = random_.pick(dtypes(format));
    const int64_t m = random_.one_in(6) ? 45 : random_.integer(1, 12);
    expect_right(format, sizes, dtype, m, random_.integer(1, 4), [&](Mixture& mixture, MoeInputs& in) {
      mixture.shared = random_.integer(0, std::min<int64_t>(sizes.experts - 1, 2));
      if (random_.one_in(2)) in.routed_scale = 2.5;
      if (random_.one_in(2)) in.up_bias = random_values(dtype, sizes.experts, 2 * sizes.inner, random_);
      if (random_.one_in(2)) in.down_bias = random_values(dtype, sizes.experts, sizes.n, random_);
      if (random_.one_in(2)) in.residual = random_values(dtype, m, sizes.n, random_);
      if (random_.one_in(2)) {
        in.map =
            make_grid(1, random_.integer(1, 7), [&](int64_t, int64_t) { return random_.integer(-1, sizes.experts); });
      }
      for (bool* flag : {&in.wide_ids, &in.f32_weights, &in.f32_y, &in.weights_on_input, &in.invariant}) {
        *flag = random_.one_in(2);
      }
      in.residual_is_y = !in.residual.empty() && random_.one_in(2);
      in.placement = random_.pick<Placement>({{}, aligned_rows(sizes.k), {1, 3, 2}, {.transposed = true}});
    });
  }
}

TEST_P(Moe, EachExpertGathersItsOwnColumns) {
  for (const Format& format : {Format("int4-g32-zeros"), Format("nvfp4")}) {
    const Stack up = random_stack(device(), format, 3, 100, 250, random_, 288);
    const Stack down = random_stack(device(), format, 3, 20, 50, random_, 64);
    const Mixture mixture{device(), up, down};
    for (const int64_t m : {2, 90}) {
      const MoeInputs inputs = random_inputs(BITMILL_BF16, {3, 250, 50, 20}, m, 2);
      EXPECT_TRUE(within_bound(run_moe(mixture, inputs), moe_reference(mixture, inputs))) << format << " M=" << m;
    }
  }
}

TEST_P(Moe, AnInvariantTokenHasTheSameBitsInEveryBatch) {
  const Sizes sizes{2, 3100, 16, 24};
  const Stack up = random_stack(device(), {"int4-g128"}, 2, 32, sizes.k, random_);
  const Stack down = random_stack(device(), {"int4-g128"}, 2, sizes.n, 16, random_);
  MoeInputs all = random_inputs(BITMILL_BF16, sizes, 83, 2);
  all.invariant = all.f32_y = true;
  const Values whole = run_moe({device(), up, down}, all);
  for (const int64_t m : {1, 3, 10, 20}) {
    MoeInputs some = all;
    for (Values* values : {&some.x, &some.ids, &some.weights}) *values = row_range(*values, 5, m);
    EXPECT_TRUE(same_bits(run_moe({device(), up, down}, some), row_range(whole, 5, m))) << "M=" << m;
  }
}

// Values of many sizes, so that sums in different orders differ.
TEST_P(Moe, AnInvariantTokenHasTheSameBitsInEveryShapeOfEveryDecoder) {
  if (target().is_cpu()) GTEST_SKIP() << "the CPU has no shapes";
  kernels::for_each_decoder(kernels::Tier::experts, [&](int decoder, kernels::Activations activations) {
    const Format format = format_for(decoder, random_);
    const Stack up = random_stack(device(), format, 1, 256, 16, random_);
    const Stack down = random_stack(device(), format, 1, 16, 128, random_);
    MoeInputs inputs = random_inputs(dtype_of(activations), {1, 16, 128, 16}, 3, 1);
    inputs.ids = Values(3, 1, 0);
    inputs.invariant = inputs.f32_y = true;
    const auto run = [&](const char* schedule) {
      inputs.down_schedule = schedule;
      return run_moe({device(), up, down}, inputs);
    };
    const Values narrowest = run("tokens=8");
    for (const char* wider : {"tokens=16", "tokens=32"})
      EXPECT_TRUE(same_bits(run(wider), narrowest)) << format << ' ' << wider;
  });
}

BITMILL_SUITE(Moe, main_targets());

class MoeKernels : public Moe {};

TEST_P(MoeKernels, OneCaseEach) {
  for (const auto& [spec] : kernels::kSpecs<kernels::GroupedSpec>) {
    const int64_t tile = tile_cols_of(spec.decoder), width = spec.shape.tokens;
    expect_right(format_for(spec.decoder, random_), {1, 2 * tile + 9, 17, 5}, dtype_of(spec.activations), width, 1,
                 [&](Mixture& /*mixture*/, MoeInputs& inputs) {
                   inputs.ids = Values(width, 1, 0);
                   inputs.up_schedule = "k_split=2,tokens=" + std::to_string(width);
                 });
  }
}

TEST_P(MoeKernels, Schedules) {
  std::vector<std::string> schedules = {"rows=32,k_split=1,prefetch=0,window=1",
                                        "rows=96,k_split=2,prefetch=2,window=1", "rows=64,k_split=3,resident=1",
                                        "rows=32,k_split=4,window=2"};
  if (device_info(device()).has_clusters != 0) {
    schedules.insert(schedules.end(), {"rows=64,k_split=2,k_blocks=2", "rows=32,k_split=1,k_blocks=4"});
  }
  for (const std::string& schedule : schedules) {
    for (const int64_t width : {8, 16, 32}) {
      expect_right({"int8-g128"}, {2, 450, 260, 40}, BITMILL_BF16, random_.integer(1, width + 3), 1,
                   [&](Mixture& /*mixture*/, MoeInputs& inputs) {
                     inputs.up_schedule = schedule + ",tokens=" + std::to_string(width);
                     inputs.down_schedule = schedule;
                   });
    }
  }
}

// The last warp has fewer panels than the others, and the last of those has fewer rows.
TEST_P(MoeKernels, AWarpTakesSeveralPanels) {
  for (const char* format : {"int4-g128", "int4-g32-zeros", "int8-channel", "fp8-block", "nvfp4", "mxfp4", "bf16"}) {
    for (const auto& [m, keys] : {std::pair(3, "tokens=8,warp_rows=64,rows=128,prefetch=0"),
                                  {19, "tokens=16,warp_rows=128,rows=384,prefetch=2"},
                                  {30, "tokens=32,warp_rows=256,rows=256,prefetch=5"}}) {
      const Sizes sizes{2, 16, random_.pick<int64_t>({100, 256}), 161};
      expect_right({format}, sizes, BITMILL_BF16, m, 1, [&, keys = keys](Mixture& /*mixture*/, MoeInputs& inputs) {
        inputs.down_bias = random_values(BITMILL_BF16, sizes.experts, sizes.n, random_);
        inputs.down_schedule = keys;
      });
    }
  }
}

BITMILL_SUITE(MoeKernels, kernel_targets());

class MoeOnWgmma : public OnWgmma<Moe> {
 protected:
  static void force(MoeInputs& inputs, const std::string& keys) {
    inputs.up_schedule = inputs.down_schedule = "tile=1," + keys;
  }
};

TEST_P(MoeOnWgmma, OneCaseEach) {
  for (const auto& [spec] : kernels::kSpecs<kernels::GroupedWgmmaSpec>) {
    const int64_t tile = tile_cols_of(spec.decoder), width = spec.shape.tokens;
    expect_right(format_for(spec.decoder, random_), {2, tile + 8, 9, 5}, dtype_of(spec.activations), width - 3, 1,
                 [&](Mixture& /*mixture*/, MoeInputs& inputs) {
                   inputs.ids = Values(width - 3, 1, 1);
                   force(inputs, "rows=64,tokens=" + std::to_string(width));
                 });
  }
}

// Each expert's count of pairs takes another of the kernel's widths.
TEST_P(MoeOnWgmma, TilesOfEveryWidthInOneCall) {
  for (const int64_t step : {16, 32}) {
    std::vector<double> ids;
    for (int64_t expert = 0; expert < 5; ++expert)
      ids.insert(ids.end(), expert * step + 3, static_cast<double>(expert));
    expect_right({"int4-g128"}, {5, 136, 9, 5}, BITMILL_BF16, std::ssize(ids), 1, [&](Mixture&, MoeInputs& inputs) {
      inputs.ids.cells = ids;
      force(inputs, "rows=64,tokens=" + std::to_string(8 * step));
    });
  }
}

// One expert has a count of pairs that ends at every place of a fragment, and another has one pair.
TEST_P(MoeOnWgmma, EveryWidthWithAndWithoutAGate) {
  for (int64_t width = 16; width <= 256; width += width < 128 ? 16 : 32) {
    for (const int64_t sides : {1, 2}) {
      const int64_t m = (sides == 1 ? 1 : 2) * width - random_.integer(0, 15) + 1;
      expect_right(
          {"int8-channel"}, {3, 72, 43, 21}, width % 48 == 16 ? BITMILL_F16 : BITMILL_BF16, m, 1,
          [&](Mixture& /*mixture*/, MoeInputs& inputs) {
            inputs.ids = make_grid(m, 1, [&](int64_t token, int64_t) { return token == m / 2 ? 0 : 2; });
            inputs.weights_on_input = width % 32 == 0;
            force(inputs, "tokens=" + std::to_string(width));
          },
          sides);
    }
  }
}

TEST_P(MoeOnWgmma, EveryActivation) {
  for (int64_t activation = BITMILL_GATE_SILU; activation <= BITMILL_GATE_GPT_OSS; ++activation) {
    expect_right({"mxfp4"}, {2, 200, 21, 9}, BITMILL_F16, 3, 2, [&](Mixture& mixture, MoeInputs& inputs) {
      mixture.activation = activation;
      mixture.limit = 0.5;
      force(inputs, "tokens=16");
    });
  }
}

// Blocks take several tiles each, whose k-steps go round the ring. Either product may be the other family's.
TEST_P(MoeOnWgmma, SchedulesAndOptions) {
  const Sizes sizes{5, 392, 200, 210};
  for (const auto& [up, down] : {std::pair("tokens=16,rows=64,prefetch=1", "tokens=32,rows=128,prefetch=2"),
                                 {"tokens=80,rows=192", "tile=0,tokens=8"},
                                 {"tile=0,tokens=32", "tokens=96,rows=192,prefetch=1"}}) {
    expect_right({"int4-g32-zeros"}, sizes, random_.pick(dtypes()), 24, 3,
                 [&, up = up, down = down](Mixture& mixture, MoeInputs& in) {
                   const auto complete = [](const std::string& keys) {
                     return keys.starts_with("tile") ? keys : "tile=1," + keys;
                   };
                   in.up_schedule = complete(up);
                   in.down_schedule = complete(down);
                   in.up_bias = random_values(in.dtype, sizes.experts, 2 * sizes.inner, random_);
                   in.down_bias = random_values(in.dtype, sizes.experts, sizes.n, random_);
                   in.weights_on_input = random_.one_in(2);
                   in.residual = random_values(in.dtype, 24, sizes.n, random_);
                   in.placement = aligned_rows(sizes.k);
                   mixture.shared = 1;
                 });
  }
}

TEST_P(MoeOnWgmma, ManyExpertsAndNoneAtAll) {
  for (const int64_t id : {-1, 0}) {
    expect_right({"fp8-channel"}, {600, 8, 1, 1}, BITMILL_BF16, 70, 8, [&](Mixture& /*mixture*/, MoeInputs& inputs) {
      if (id < 0) inputs.ids = Values(70, 8, -1);
      force(inputs, "tokens=16");
    });
  }
}

BITMILL_SUITE(MoeOnWgmma, wgmma_targets());

}  // namespace
}  // namespace bitmill::tests
