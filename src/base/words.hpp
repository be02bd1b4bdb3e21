// Taking lists in text apart.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace bitmill {

inline std::string_view trimmed(std::string_view part) {
  constexpr const char* kSpaces = " \t\r\n";
  part.remove_prefix(std::min(part.find_first_not_of(kSpaces), part.size()));
  return part.substr(0, part.find_last_not_of(kSpaces) + 1);
}

// Visits the parts that are not blank, trimmed.
template <class Visit>
void for_each_part(std::string_view list, char separator, const Visit& visit) {
  while (!list.empty()) {
    const size_t end = std::min(list.find(separator), list.size());
    if (const std::string_view part = trimmed(list.substr(0, end)); !part.empty()) visit(part);
    list.remove_prefix(std::min(end + 1, list.size()));
  }
}

inline std::vector<std::string_view> split(std::string_view list, char separator) {
  std::vector<std::string_view> parts;
  for_each_part(list, separator, [&](std::string_view part) { parts.push_back(part); });
  return parts;
}

}  // namespace bitmill
