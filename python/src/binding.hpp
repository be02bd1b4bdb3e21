// What all parts of the binding share. They reach the library through its C ABI, but to write a file and for the
// names of formats and devices.
#pragma once

#include <bitmill/bitmill.h>
#include <nanobind/nanobind.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/matrix.hpp"
#include "signals.hpp"

namespace bitmill::python {

namespace nb = nanobind;

// A failed call, on its way to becoming a Python exception. Throwing one needs no GIL.
struct Failure : std::runtime_error {
  explicit Failure(bitmill_status code) : std::runtime_error(bitmill_last_error()), status(code) {}
  bitmill_status status;
};

inline void check(bitmill_status status) {
  if (status != BITMILL_OK) throw Failure(status);
}

[[noreturn]] inline void bad_value(const std::string& message) { throw nb::value_error(message.c_str()); }
[[noreturn]] inline void bad_type(const std::string& message) { throw nb::type_error(message.c_str()); }

// One of the ABI's sized structs, with every field at its default.
template <class Struct>
Struct sized() {
  Struct value{};
  value.size = sizeof(Struct);
  return value;
}

// Python holds addresses and streams as integers.
inline void* pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

// The library's texts may quote a file name that is not UTF-8, or be cut within a character.
inline nb::str decoded(std::string_view text) {
  PyObject* result = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
  if (result == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(result);
}

// `spelling` is the values' source text, such as "plan.blocks, plan.waves".
template <class... Values>
nb::dict by_field_name(std::string_view spelling, const Values&... values) {
  nb::dict fields;
  const auto add = [&](const auto& value) {
    spelling.remove_prefix(spelling.find('.') + 1);
    const nb::str name = decoded(spelling.substr(0, spelling.find(',')));
    if constexpr (std::is_convertible_v<decltype(value), const char*>) {
      const char* text = value;
      fields[name] = text == nullptr ? nb::none() : nb::object(decoded(text));
    } else {
      fields[name] = value;
    }
  };
  (add(values), ...);
  return fields;
}

// Some fields of one of the ABI's structs as a dict, from which Python makes a dataclass with the same names.
#define BITMILL_DICT(...) by_field_name(#__VA_ARGS__, __VA_ARGS__)

inline int64_t operation_code(const std::string& operation) {
  if (operation == "matmul") return BITMILL_OPERATION_MATMUL;
  if (operation == "scaled_mm") return BITMILL_OPERATION_SCALED_MM;
  if (operation == "experts-up") return BITMILL_OPERATION_EXPERTS_UP;
  if (operation == "experts-down") return BITMILL_OPERATION_EXPERTS_DOWN;
  bad_value("operation is '" + operation + "'; pass 'matmul', 'scaled_mm', 'experts-up' or 'experts-down'");
}

inline int32_t arm_kind(const std::string& kind) {
  if (kind == "matmul") return BITMILL_ARM_MATMUL;
  if (kind == "read") return BITMILL_ARM_READ;
  if (kind == "dense") return BITMILL_ARM_DENSE;
  if (kind == "scaled_mm") return BITMILL_ARM_SCALED_MM;
  if (kind == "moe") return BITMILL_ARM_MOE;
  bad_value("an arm's kind is '" + kind + "'; pass 'matmul', 'read', 'dense', 'scaled_mm' or 'moe'");
}

// Calls a function of the ABI that works or waits on the host.
template <class Function, class... Arguments>
void run_without_gil(Function function, Arguments... arguments) {
  const nb::gil_scoped_release without_gil;
  check(function(arguments...));
}

// Calls a function of the ABI. It keeps the GIL on a GPU, as a launch is over sooner than another thread would give
// the GIL back.
template <class Function, class... Arguments>
void run_on(int32_t device, Function function, Arguments... arguments) {
  if (device != BITMILL_CPU) return check(function(arguments...));
  WatchedSignals signals;
  try {
    run_without_gil(function, arguments...);
  } catch (const Failure&) {
    signals.rethrow();
    throw;
  }
}

void bind_views(nb::module_& module);
void bind_system(nb::module_& module);
void bind_weights(nb::module_& module);
void bind_experts(nb::module_& module);
void bind_attention(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_routing(nb::module_& module);

}  // namespace bitmill::python
