#include "base/interrupt.hpp"

#include "base/error.hpp"

namespace bitmill {
namespace {

thread_local bitmill_interrupt own_function = nullptr;
thread_local void* own_context = nullptr;

}  // namespace

void set_interrupt(bitmill_interrupt function, void* context) noexcept {
  own_function = function;
  own_context = context;
}

Interruptible::Interruptible() noexcept : function_(own_function), context_(own_context) {
  if (function_ == nullptr || current() != nullptr) return;
  current() = this;
  poll();
}

Interruptible::~Interruptible() {
  if (current() == this) current() = nullptr;
}

Interruptible*& Interruptible::current() noexcept {
  thread_local Interruptible* watched = nullptr;
  return watched;
}

void Interruptible::poll() noexcept {
  if (std::this_thread::get_id() != owner_ || is_raised_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  due_ = now + kPeriod;
  current() = nullptr;  // what the function itself asks of the library is no part of this work
  is_raised_ = function_(context_) != 0;
  current() = this;
}

void Interruptible::throw_if_raised() const {
  if (is_raised_) fail(BITMILL_INTERRUPTED, "the interrupt ended the call, so y may be only partly written");
}

}  // namespace bitmill
