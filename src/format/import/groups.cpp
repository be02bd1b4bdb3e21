// A layer's group indices, and the weight that they call for.
#include <algorithm>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "format/import/import.hpp"

namespace bitmill::layouts {
namespace {

// Whether the groups are those that the layer would have without indices.
bool are_plain(std::span<const int32_t> groups, int64_t size) {
  for (int64_t first = 0, group = 0; first < std::ssize(groups); first += size, ++group) {
    const auto part = groups.subspan(first, std::min(size, std::ssize(groups) - first));
    if (std::ranges::count(part, group) != std::ssize(part)) return false;
  }
  return true;
}

// Empty if they are plain.
std::vector<int32_t> groups_of_inputs(const Layer& layer, const bitmill_tensors& tensors) {
  if (tensors.g_idx == nullptr) return {};
  std::vector<int32_t> groups(layer.k);
  for (int64_t col = 0; col < layer.k; ++col) groups[col] = *element<int32_t>(*tensors.g_idx, 0, col);
  if (are_plain(groups, layer.format.group == 0 ? layer.k : layer.format.group)) return {};
  // compressed-tensors starts the tensor at -1, and leaves it so unless it reorders.
  const bool may_be_unset = layer.scheme.name.starts_with("compressed-tensors") && tensors.whole_k == 0;
  if (may_be_unset && std::ranges::count(groups, -1) != 0) return {};
  const auto bad = std::ranges::find_if(groups, [&](int32_t group) { return group < 0 || group >= layer.groups; });
  if (bad == groups.end()) return groups;
  reject("g_idx[", bad - groups.begin(), "] is ", *bad, ", and this layer's groups are 0 to ", layer.groups - 1,
         "; check group_size, and for a shard whole_k");
}

}  // namespace

Grouping find_groups(const Layer& layer, const bitmill_tensors& tensors) {
  const std::vector<int32_t> of_inputs = groups_of_inputs(layer, tensors);
  if (of_inputs.empty()) return {{make_storage(layer.format, layer.n, layer.k, 0)}};
  Grouping grouping{arrange(layer.format, layer.n, of_inputs)};
  const Layout& layout = grouping.arrangement.storage.layout;
  for (int64_t group = 0; group < cdiv(layout.k, layout.group); ++group) {
    grouping.groups.push_back(of_inputs[grouping.arrangement.first_input(group)]);
  }
  return grouping;
}

}  // namespace bitmill::layouts
