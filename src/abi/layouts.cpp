// Weights from a checkpoint's own tensors.
#include <bitmill/layouts.h>

#include <cstddef>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "format/import/import.hpp"
#include "ops/filling.hpp"
#include "ops/transfers.hpp"

using namespace bitmill;

namespace {

bitmill_tensors bring_all_but_codes(ops::Site& site, bitmill_tensors tensors) {
  tensors.scales = site.bring(tensors.scales, "scales");
  tensors.zeros = site.bring(tensors.zeros, "zeros");
  return tensors;
}

}  // namespace

bitmill_status bitmill_tensors_find_spec(const bitmill_tensors* tensors, bitmill_found_spec* found, void* stream) {
  return abi::guarded([&] {
    const size_t size = abi::checked_size(found, "found");
    bitmill_tensors given = abi::read_sized(tensors, "tensors");
    const layouts::Layer layer = layouts::check_layer(given);
    ops::Transfers transfers(given.codes->device, stream);
    inspect(given.scales->device == given.codes->device ? given.codes->device : BITMILL_CPU, transfers,
            [&](ops::Site& site) { check_values(site.packer(), layer, bring_all_but_codes(site, given)); });
    given.g_idx = transfers.on_host(given.g_idx, "g_idx");
    abi::write_sized(found, size, abi::found_spec(find_groups(layer, given).arrangement.storage));
  });
}

bitmill_status bitmill_weight_import(bitmill_weight* weight, const bitmill_tensors* tensors, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    bitmill_tensors given = abi::read_sized(tensors, "tensors");
    const layouts::Layer layer = layouts::check_layer(given);
    ops::Transfers transfers(target.device, stream);
    given.g_idx = transfers.on_host(given.g_idx, "g_idx");
    const layouts::Grouping grouping = find_groups(layer, given);
    abi::check_found(target, grouping.arrangement.storage, "tensors");
    fill(target, given.codes->device, transfers, [&](ops::Site& site) {
      bitmill_tensors there = bring_all_but_codes(site, given);
      there.codes = site.bring(given.codes, "codes");
      import_layer(site.packer(), layer, there, grouping, site.target());
    });
  });
}
