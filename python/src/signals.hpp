// Lets Ctrl-C, or any signal whose handler raises, end a long product on the CPU.
#pragma once

#include <bitmill/bitmill.h>
#include <nanobind/nanobind.h>

namespace bitmill::python {

// Python runs handlers on its main thread alone, so on any other this does nothing.
class WatchedSignals {
 public:
  WatchedSignals() noexcept {
    if (is_main_) bitmill_set_interrupt(ask, this);
  }
  ~WatchedSignals() {
    if (is_main_) bitmill_set_interrupt(nullptr, nullptr);
  }
  WatchedSignals(const WatchedSignals&) = delete;
  WatchedSignals& operator=(const WatchedSignals&) = delete;

  static void find_main_thread() {
    const nanobind::object thread = nanobind::module_::import_("threading").attr("main_thread")();
    main_thread() = nanobind::cast<unsigned long>(thread.attr("ident"));
  }

  // Needs the GIL.
  void rethrow() const {
    if (has_raised_) throw nanobind::python_error();
  }

 private:
  static unsigned long& main_thread() {
    static unsigned long ident = 0;
    return ident;
  }

  // The first question comes as the product starts. Passing it over keeps short products from waiting for the GIL.
  static int32_t ask(void* context) {
    auto& self = *static_cast<WatchedSignals*>(context);
    if (self.questions_++ == 0) return 0;
    const nanobind::gil_scoped_acquire with_gil;
    self.has_raised_ = PyErr_CheckSignals() != 0;
    return self.has_raised_ ? 1 : 0;
  }

  bool is_main_ = PyThread_get_thread_ident() == main_thread(), has_raised_ = false;
  int64_t questions_ = 0;
};

}  // namespace bitmill::python
