// Taking text apart, and putting lists into words.
#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitmill {

inline std::string_view trimmed(std::string_view part) {
  constexpr const char* kSpaces = " \t\r\n";
  part.remove_prefix(std::min(part.find_first_not_of(kSpaces), part.size()));
  return part.substr(0, part.find_last_not_of(kSpaces) + 1);
}

// In ASCII, whatever the host program's locale is.
inline std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

// Nothing unless the whole text is one.
inline std::optional<int> parse_int(std::string_view digits) {
  int value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error == std::errc{} && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

// Such as "a, b or c".
template <class Items, class Name = std::identity>
std::string one_of(const Items& items, const Name& name = {}) {
  std::string words;
  for (const auto& item : items) {
    words.append(words.empty() ? "" : (&item == &items.back() ? " or " : ", ")).append(std::invoke(name, item));
  }
  return words;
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
