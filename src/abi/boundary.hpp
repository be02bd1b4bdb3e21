// What every C entry point shares: catching exceptions, and reading and writing sized structs.
#pragma once

#include <bitmill/bitmill.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace bitmill::abi {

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

// NULL stands for all the defaults.
template <class T>
T read_options(const T* options) {
  return options != nullptr ? read_sized(options, "options") : T{};
}

// Writes as much of `value` as the caller's struct of `size` bytes holds.
template <class T>
void write_sized(void* to, size_t size, T value) {
  value.size = size;
  std::memcpy(to, &value, std::min(size, sizeof(T)));
}

// Into a caller's array, whose first element's size is the stride.
template <class T>
void write_item(T* first, size_t index, const char* name, const T& value) {
  const size_t stride = checked_size(first, name);
  write_sized(reinterpret_cast<std::byte*>(first) + index * stride, stride, value);
}

// Sets the count to `total`, and writes make(index) for as many as the caller's array holds.
template <class T, class Make>
void write_list(T* first, size_t capacity, const char* name, size_t* count, size_t total, const Make& make) {
  if (capacity > 0) checked_size(first, name);
  required(count, "count") = total;
  for (size_t i = 0; i < std::min(total, capacity); ++i) write_item(first, i, name, make(i));
}

// Only the first element need state its size, so each is read through a copy that does.
template <class T>
std::vector<T> read_sized_array(const T* first, size_t count, const char* name) {
  const size_t stride = count > 0 ? checked_size(first, name) : 0;
  std::vector<std::byte> sized(stride);
  std::vector<T> result(count);
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(sized.data(), reinterpret_cast<const std::byte*>(first) + i * stride, stride);
    std::memcpy(sized.data(), &stride, sizeof(stride));
    read_sized_bytes(&result[i], sizeof(T), sized.data(), name);
  }
  return result;
}

template <size_t Size>
void write_text(char (&to)[Size], std::string_view from) {  // NOLINT(*-avoid-c-arrays): fields of C structs
  to[from.copy(to, Size - 1)] = '\0';
}

}  // namespace bitmill::abi
