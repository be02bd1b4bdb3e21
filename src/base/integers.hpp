#pragma once

namespace bitmill {

template <class T, class U>
constexpr auto cdiv(T value, U unit) {
  return (value + unit - 1) / unit;
}

template <class T, class U>
constexpr auto round_up(T value, U unit) {
  return cdiv(value, unit) * unit;
}

}  // namespace bitmill
