// Schedules that the user forces on all problems, or on some.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "select/table.hpp"

namespace bitmill::select {

struct Override {
  std::string text;  // as the user wrote it
  Subject filter;    // an empty or zero field matches all, and an operation its variants too
  Range m;
  plan::Schedule schedule;

  [[nodiscard]] bool matches(const Subject& subject) const;
};

// Parses the text of bitmill_set_overrides. Rejects one whose schedule could run nowhere.
std::vector<Override> parse_overrides(std::string_view overrides);

}  // namespace bitmill::select
