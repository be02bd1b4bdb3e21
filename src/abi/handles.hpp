// What the C ABI's handles are.
#pragma once

#include <bitmill/experts.h>
#include <bitmill/routing.h>

#include "ops/moe.hpp"
#include "ops/weight.hpp"
#include "select/table.hpp"

struct bitmill_table : bitmill::select::Table {};

struct bitmill_experts : bitmill::ops::Experts {};

struct bitmill_weight : bitmill::ops::Weight {
  using Weight::Weight;
};

namespace bitmill::abi {

Storage read_spec(const bitmill_weight_spec* spec, const char* name);

bitmill_found_spec found_spec(const Storage& storage);

// Rejects a weight that was not created from that. `source` is "tensors" or "pieces".
void check_found(const bitmill_weight& weight, const Storage& found, const char* source);

// Rejects NULL, and a weight that has no values yet.
const bitmill_weight& filled_weight(const bitmill_weight* weight, const char* name);

}  // namespace bitmill::abi
