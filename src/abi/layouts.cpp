// Weights from a checkpoint's own tensors.
#include <bitmill/layouts.h>

#include <cstddef>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "format/import/import.hpp"
#include "ops/transfers.hpp"

using namespace bitmill;

namespace {

// Moves all but the codes to the host.
layouts::Findings fetch_and_check(const layouts::Layer& layer, bitmill_tensors& tensors, ops::Transfers& transfers) {
  tensors.scales = transfers.on_host(tensors.scales, "scales");
  tensors.zeros = transfers.on_host(tensors.zeros, "zeros");
  tensors.g_idx = transfers.on_host(tensors.g_idx, "g_idx");
  return layouts::check_values(layer, tensors);
}

}  // namespace

bitmill_status bitmill_tensors_find_spec(const bitmill_tensors* tensors, bitmill_found_spec* found, void* stream) {
  return abi::guarded([&] {
    const size_t size = abi::checked_size(found, "found");
    bitmill_tensors given = abi::read_sized(tensors, "tensors");
    const layouts::Layer layer = layouts::check_layer(given);
    ops::Transfers transfers(given.codes->device, stream);
    abi::write_sized(found, size, abi::found_spec(fetch_and_check(layer, given, transfers).arrangement.storage));
  });
}

bitmill_status bitmill_weight_import(bitmill_weight* weight, const bitmill_tensors* tensors, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    bitmill_tensors given = abi::read_sized(tensors, "tensors");
    const layouts::Layer layer = layouts::check_layer(given);
    ops::Transfers transfers(target.device, stream);
    given.codes = transfers.on_host(given.codes, "codes");
    const layouts::Findings findings = fetch_and_check(layer, given, transfers);
    abi::check_found(target, findings.arrangement.storage, "tensors");
    fill(target, transfers, [&](std::byte* packed) { layouts::import_layer(layer, given, findings, packed); });
  });
}
