// What the explanations of a product and of a mixture of experts share.
#pragma once

#include <vector>

#include "binding.hpp"

namespace bitmill::python {

// Calls a function of the ABI that lists things about a problem.
template <class Problem, class Item>
std::vector<Item> list_of(bitmill_status (*list)(const Problem*, Item*, size_t, size_t*), const Problem& problem) {
  std::vector items(1, sized<Item>());
  size_t count = 0;
  check(list(&problem, items.data(), items.size(), &count));
  items.resize(count, sized<Item>());
  if (count > 1) check(list(&problem, items.data(), items.size(), &count));
  return items;
}

nb::list step_dicts(const std::vector<bitmill_step>& steps);

}  // namespace bitmill::python
