// bitmill._core. Its signatures are in bitmill/_core.pyi.
#include <exception>

#include "binding.hpp"

namespace bitmill::python {
namespace {

void raise_failure(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Failure& failure) {
    PyObject* type = PyExc_RuntimeError;
    if (failure.status == BITMILL_INVALID_ARGUMENT) type = PyExc_ValueError;
    if (failure.status == BITMILL_OUT_OF_MEMORY) type = PyExc_MemoryError;
    PyErr_SetObject(type, decoded(failure.what()).ptr());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  // Frameworks keep weights in caches that outlive the interpreter, which is no leak worth a report.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_failure);
  WatchedSignals::find_main_thread();
  bind_views(module);
  bind_system(module);
  bind_weights(module);
  bind_experts(module);
  bind_attention(module);
  bind_plans(module);
  bind_routing(module);
}

}  // namespace bitmill::python
