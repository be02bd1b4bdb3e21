// Weights from a checkpoint's own tensors.
#include <bitmill/layouts.h>

#include <cstddef>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "format/import/import.hpp"
#include "format/import/values.hpp"
#include "ops/transfers.hpp"

namespace bitmill::abi {
namespace {

using ops::Transfers;

// Moves all but the codes to the host.
layouts::Findings fetch_and_check(const layouts::Layer& layer, bitmill_tensors& tensors, Transfers& transfers) {
  tensors.scales = transfers.on_host(tensors.scales, "scales");
  tensors.zeros = transfers.on_host(tensors.zeros, "zeros");
  tensors.g_idx = transfers.on_host(tensors.g_idx, "g_idx");
  return layouts::check_values(layer, tensors);
}

bitmill_found_spec find_spec(bitmill_tensors tensors, void* stream) {
  const layouts::Layer layer = layouts::check_layer(tensors);
  Transfers transfers(tensors.codes->device, stream);
  const layouts::Findings findings = fetch_and_check(layer, tensors, transfers);
  return found_spec(findings.arrangement.storage);
}

void import_into(bitmill_weight& weight, bitmill_tensors tensors, void* stream) {
  const layouts::Layer layer = layouts::check_layer(tensors);
  Transfers transfers(weight.device, stream);
  tensors.codes = transfers.on_host(tensors.codes, "codes");
  const layouts::Findings findings = fetch_and_check(layer, tensors, transfers);
  check_found(weight, findings.arrangement.storage, "tensors");
  fill(weight, transfers, [&](std::byte* packed) { layouts::import_layer(layer, tensors, findings, packed); });
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_tensors_find_spec(const bitmill_tensors* tensors, bitmill_found_spec* found, void* stream) {
  return abi::guarded([&] {
    const size_t size = abi::checked_size(found, "found");
    abi::write_sized(found, size, abi::find_spec(abi::read_sized(tensors, "tensors"), stream));
  });
}

bitmill_status bitmill_weight_import(bitmill_weight* weight, const bitmill_tensors* tensors, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    abi::import_into(target, abi::read_sized(tensors, "tensors"), stream);
  });
}
