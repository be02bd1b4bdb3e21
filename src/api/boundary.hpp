// What every C entry point shares: catching exceptions, and reading and writing sized structs.
#pragma once

#include <bitmill/bitmill.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/error.hpp"

namespace bitmill::api {

// Call inside a catch block. Stores the message for bitmill_last_error.
bitmill_status record_current_exception() noexcept;

template <class Body>
bitmill_status guarded(const Body& body) noexcept {
  try {
    body();
    return BITMILL_OK;
  } catch (...) {
    return record_current_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) reject(name, " is NULL; pass a valid pointer");
  return *pointer;
}

// The `size` field of a caller's struct, checked.
size_t checked_size(const void* sized, const char* name);

// Fields that an older caller lacks read as zero. A newer caller's extra fields must be zero.
void read_sized_bytes(void* to, size_t known, const void* from, const char* name);

template <class T>
T read_sized(const T* from, const char* name) {
  T value{};
  read_sized_bytes(&value, sizeof(T), from, name);
  return value;
}

// Writes as much of `value` as the caller's struct of `size` bytes holds.
template <class T>
void write_sized(void* to, size_t size, T value) {
  value.size = size;
  std::memcpy(to, &value, std::min(size, sizeof(T)));
}

template <size_t Size>
void write_text(char (&to)[Size], std::string_view from) {  // NOLINT(*-avoid-c-arrays): fields of C structs
  to[from.copy(to, Size - 1)] = '\0';
}

}  // namespace bitmill::api
