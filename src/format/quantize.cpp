// Dense values into the packed layout, by rounding to nearest.
#include <cstddef>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/packing/packer.hpp"
#include "format/scales.hpp"

namespace bitmill {
namespace {

bitmill_matrix block_magnitudes(packing::Packer& packer, const bitmill_matrix& values) {
  const int64_t rows = cdiv(values.rows, kBlockSide), cols = cdiv(values.cols, kBlockSide);
  const bitmill_matrix out =
      row_major(packer.room(rows * cols * sizeof(float)), BITMILL_F32, values.device, rows, cols);
  packer.measure({values, out});
  return out;
}

void explain_dense(const Layout& layout, const bitmill_matrix& dense, const packing::Fault& fault) {
  const Format& format = layout.format;
  if (fault.flaw == packing::Flaw::dense_not_finite) {
    // Under a scale that spans rows, the value may lie further down.
    std::vector<float> values(dense.cols);
    for (int64_t row = fault.row; row < dense.rows; ++row) load_finite_row(dense, "dense", row, values);
  }
  if (format.is_dense()) {
    reject("dense has a magnitude of ", fault.value, " in row ", fault.row, ", which overflows ", format_name(format),
           "; use a format with a wider range");
  }
  reject("dense has a magnitude of ", fault.value, " in the group at [", fault.row, ", ", fault.index * layout.group,
         "], whose scale overflows ", dtype_name(scale_dtype(format.scales)), "; use ",
         format.scales == Scales::f16 ? "bfloat16 or float32" : "float32", " scales");
}

}  // namespace

void quantize(packing::Packer& packer, const Layout& layout, const bitmill_matrix& dense, std::byte* packed) {
  const Format& format = layout.format;
  packing::DenseSource source{dense};
  const bool needs_largest = format.sharing == Sharing::tensor || format.has_row_factors();
  if (needs_largest || format.sharing == Sharing::block) source.magnitudes = block_magnitudes(packer, dense);
  while (needs_largest && source.magnitudes.rows * source.magnitudes.cols > 1) {
    source.magnitudes = block_magnitudes(packer, source.magnitudes);
  }
  packer.write({layout, packed}, source, [&](const packing::Fault& fault) { explain_dense(layout, dense, fault); });
}

}  // namespace bitmill
