#include "format/import/import.hpp"

#include <string>
#include <vector>

#include "base/error.hpp"
#include "format/elements.hpp"
#include "format/packing/packer.hpp"

namespace bitmill::layouts {
namespace {

using packing::Flaw;
using packing::ZeroPoints;

ZeroPoints zero_points(const Layer& layer, const bitmill_matrix* zeros) {
  if (zeros == nullptr) return {};
  const Scheme& scheme = layer.scheme;
  const ZeroPoints::Form plain = zeros->dtype == BITMILL_I8 ? ZeroPoints::Form::signed_bytes : ZeroPoints::Form::floats;
  const uint32_t one_in_each_field = ~uint32_t{0} / ((1U << layer.bits) - 1);
  return {zeros->dtype == scheme.word ? ZeroPoints::Form::fields : plain,
          {.words = zeros_by_output(layer, *zeros),
           .bits = layer.bits,
           .packing = scheme.zeros,
           .filling = scheme.filling,
           .word_addend = scheme.lowered == Lowered::whole_words ? one_in_each_field : 0,
           .addend = scheme.lowered == Lowered::each_field || scheme.lowered == Lowered::somehow ? 1U : 0U}};
}

// In the tensor's own orientation, so that an error gives the place that the caller knows.
void check_finite(const bitmill_matrix& matrix, const char* name) {
  std::vector<float> values(matrix.cols);
  for (int64_t row = 0; row < matrix.rows; ++row) load_finite_row(matrix, name, row, values);
}

[[noreturn]] void reject_asymmetric(const Layer& layer, const packing::Fault& fault) {
  const bool lowered = layer.scheme.lowered != Lowered::nothing;
  const bool is_gptq = layer.scheme.name.starts_with("gptq") && layer.scheme.filling == Filling::stream;
  // The two versions of GPTQ differ by exactly this, and mislabelled files exist.
  const bool other_version = is_gptq && fault.value - layer.middle() == (lowered ? 1 : -1);
  const std::string hint =
      text("if the checkpoint is mislabelled, use the layout ", lowered ? "gptq-v2" : "gptq", ", and else ");
  reject("zeros gives output ", fault.row, " the zero point ", fault.value, " in group ", fault.index,
         ", but a symmetric layer has ", layer.middle(), " throughout; ", other_version ? hint : "",
         "do not call it symmetric");
}

void explain_layer(const Layer& layer, const bitmill_tensors& tensors, const packing::Fault& fault) {
  if (fault.flaw == Flaw::scale_not_finite) return check_finite(*tensors.scales, "scales");
  if (fault.flaw == Flaw::zero_not_finite) return check_finite(*tensors.zeros, "zeros");
  if (fault.flaw == Flaw::zero_not_middle) reject_asymmetric(layer, fault);
  if (fault.flaw == Flaw::zero_out_of_range) {
    reject("zeros[", fault.row, ", ", fault.index, "] is ", fault.value, "; signed ", layer.bits,
           "-bit zero points must be from ", -layer.middle(), " to ", layer.middle() - 1);
  }
  reject("zeros has a field of all ones for output ", fault.row, " in group ", fault.index,
         ", and the zero points after it depend on which GPTQ writer stored it; use the layout gptqmodel if it "
         "borrowed from them, or gptq-masked if it left them alone. AutoGPTQ overwrote them, so its layer must be "
         "quantized again");
}

}  // namespace

void check_values(packing::Packer& packer, const Layer& layer, const bitmill_tensors& tensors) {
  packer.check({.scales = scales_by_output(layer, *tensors.scales),
                .zeros = zero_points(layer, tensors.zeros),
                .symmetric = tensors.symmetric != 0,
                .writers_differ = layer.scheme.lowered == Lowered::somehow},
               [&](const packing::Fault& fault) { explain_layer(layer, tensors, fault); });
}

void import_layer(packing::Packer& packer, const Layer& layer, const bitmill_tensors& tensors, const Grouping& grouping,
                  std::byte* packed) {
  const Arrangement& arrangement = grouping.arrangement;
  const Format& format = layer.format;
  const int lift = format.zeros == Zeros::none ? middle_code(format.codes) - layer.middle() : 0;
  const packing::LayerSource source{.codes = {.fields = {codes_by_output(layer, *tensors.codes), layer.bits,
                                                         layer.scheme.codes, layer.scheme.filling},
                                              .map = packer.hold(arrangement.map),
                                              .lift = static_cast<uint32_t>(lift)},
                                    .scales = scales_by_output(layer, *tensors.scales),
                                    .zeros = zero_points(layer, tensors.zeros),
                                    .groups = packer.hold(grouping.groups)};
  check_values(packer, layer, tensors);
  packer.write({arrangement.storage.layout, packed}, source, {});
  packer.write_map(arrangement.storage, arrangement.map, packed);
}

}  // namespace bitmill::layouts
