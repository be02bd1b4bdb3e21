// Slices, joins and unpacking, with weights on each kind of device.
#include <bitmill/shards.h>

#include "support/reference.hpp"
#include "support/target.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

using Pieces = std::vector<bitmill_piece>;

bitmill_piece piece(const Weight& weight, int64_t first_row = 0, int64_t rows = 0, int64_t first_col = 0,
                    int64_t cols = 0, int64_t row_step = 0) {
  return {sizeof(bitmill_piece), weight.get(), first_row, rows, row_step, first_col, cols};
}

Weight assembled(int device, const Pieces& pieces, int32_t axis = BITMILL_ALONG_N) {
  auto found = sized<bitmill_found_spec>();
  check(bitmill_pieces_find_spec(pieces.data(), pieces.size(), axis, &found, nullptr));
  Weight weight(device, found);
  check(bitmill_weight_assemble(weight.get(), pieces.data(), pieces.size(), axis, nullptr));
  return weight;
}

class Shards : public OnTarget {
 protected:
  Random random_;
};

TEST_P(Shards, SlicesAreExact) {
  for (const Format& format : varied_formats()) {
    const Quantized source = random_weight(format, 140, 300, random_);
    const int64_t row = random_.integer(0, 130), col = random_.integer(0, 150), step = random_.integer(1, 3);
    const Weight slice = assembled(device(), {piece({device(), source}, row, 0, col, 140, step)});
    const Values all = dequantized(source);
    const Values expected =
        make_grid((139 - row) / step + 1, 140, [&](int64_t i, int64_t j) { return all(row + i * step, col + j); });
    EXPECT_TRUE(same_values(slice.dequantize(), expected)) << format << " from [" << row << ", " << col << "]";
  }
}

TEST_P(Shards, ShardsOnAnyDevicesJoinAgain) {
  for (const Format& format : varied_formats()) {
    const Quantized source = random_weight(format, 70, 300, random_);
    const Weight whole(device(), source);
    const int64_t cut = random_.integer(1, 299);
    const Weight left = assembled(BITMILL_CPU, {piece(whole, 0, 0, 0, cut)});
    const Weight right = assembled(device(), {piece(whole, 0, 0, cut)});
    const Weight wide = assembled(device(), {piece(left), piece(right)}, BITMILL_ALONG_K);
    const Weight tall = assembled(BITMILL_CPU, {piece(wide, 0, 33), piece(wide, 33)});
    EXPECT_TRUE(same_values(tall.dequantize(), dequantized(source))) << format << " cut at " << cut;
  }
}

TEST_P(Shards, RowsMayAlternate) {
  for (const Format& format : varied_formats()) {
    const std::array sources = {random_weight(format, 131, 200, random_), random_weight(format, 131, 200, random_)};
    const Weight gate(device(), sources[0]), up(BITMILL_CPU, sources[1]);
    const std::array values = {dequantized(sources[0]), dequantized(sources[1])};
    const Values expected =
        make_grid(262, 200, [&](int64_t row, int64_t col) { return values[row % 2](row / 2, col); });
    EXPECT_TRUE(same_values(assembled(device(), {piece(gate), piece(up)}, BITMILL_ALTERNATING).dequantize(), expected))
        << format;
    const Pieces unequal = {piece(gate), piece(up, 1)};
    auto found = sized<bitmill_found_spec>();
    EXPECT_TRUE(rejects(bitmill_pieces_find_spec(unequal.data(), 2, BITMILL_ALTERNATING, &found, nullptr), "same N"));
  }
}

TEST_P(Shards, AWeightMayBeRefilledFromItself) {
  const Quantized source = random_weight({"int4-g32"}, 2, 64, random_);
  const Weight weight(device(), source);
  const Pieces swapped = {piece(weight, 1), piece(weight, 0, 1)};
  check(bitmill_weight_assemble(weight.get(), swapped.data(), 2, BITMILL_ALONG_N, nullptr));
  const Values all = dequantized(source);
  EXPECT_TRUE(same_values(weight.dequantize(), make_grid(2, 64, [&](int64_t i, int64_t j) { return all(1 - i, j); })));
}

TEST_P(Shards, BadPiecesLeaveTheWeightAsItWas) {
  const Quantized source = random_weight({"int4-g32"}, 8, 64, random_);
  const Weight weight(device(), source), unfilled(device(), source.format, 8, 64);
  const auto assemble = [&](const bitmill_piece& one, size_t count = 1, int32_t axis = BITMILL_ALONG_N) {
    return bitmill_weight_assemble(weight.get(), &one, count, axis, nullptr);
  };
  EXPECT_TRUE(rejects(assemble(piece(weight), 0), "count is 0"));
  EXPECT_TRUE(rejects(assemble(piece(weight), 1, 3), "axis is 3"));
  EXPECT_TRUE(rejects(assemble(sized<bitmill_piece>()), "pieces[0].weight is NULL"));
  EXPECT_TRUE(rejects(assemble(piece(unfilled)), "has no values yet"));
  EXPECT_TRUE(rejects(assemble(piece(weight, 8)), "first_row = 8"));
  EXPECT_TRUE(rejects(assemble(piece(weight, 0, 2, 0, 0, INT64_MAX)), "rows = 2"));
  EXPECT_TRUE(rejects(assemble(piece(weight, 0, 0, -1)), "first_col = -1"));
  EXPECT_TRUE(rejects(assemble(piece(weight, 0, 0, 1, 64)), "cols = 64"));
  EXPECT_TRUE(rejects(assemble(piece(weight, 0, 0, 0, 0, -1)), "row_step is -1"));
  EXPECT_TRUE(rejects(assemble(piece(weight, 1)), "pieces hold int4-g32 [7, 64]"));
  EXPECT_TRUE(same_values(weight.dequantize(), dequantized(source)));
}

TEST_P(Shards, UnpackingGivesWhatWasPacked) {
  for (const Format& format : varied_formats()) {
    if (format.kind == Kind::nvfp4) continue;  // whose scales' signs move into the codes
    const Quantized source = random_weight(format, 130, 150, random_);
    const Placement apart{.gap = 3, .step = 2, .transposed = true};
    const Tensor codes(BITMILL_CPU, BITMILL_U8, 130, 150, apart);
    const Tensor scales(BITMILL_CPU, format.scale_dtype, source.scales.rows, source.scales.cols, apart);
    const Tensor zeros(BITMILL_CPU, format.zero_dtype, source.zeros.rows, source.zeros.cols, apart);
    auto out = sized<bitmill_codes>();
    out.codes = format.is_dense() ? scales.matrix() : codes.matrix();
    out.scales = format.is_dense() ? nullptr : scales.matrix();
    out.zeros = zeros.optional();
    const Weight weight(device(), source);
    check(bitmill_weight_unpack(weight.get(), &out, nullptr));
    EXPECT_TRUE(format.is_dense() || std::ranges::equal(codes.read().cells, source.codes.cells)) << format;
    EXPECT_TRUE(same_bits(scales.read(), source.scales)) << format;
    EXPECT_TRUE(same_bits(zeros.read(), source.zeros)) << format;
    out.codes = format.is_dense() ? codes.matrix() : scales.matrix();
    EXPECT_TRUE(rejects(bitmill_weight_unpack(weight.get(), &out, nullptr), "codes has dtype"));
  }
}

BITMILL_SUITE(Shards, main_targets());

}  // namespace
}  // namespace bitmill::tests
