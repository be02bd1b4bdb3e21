// Puts off the signals that would end the process, for a step that must not be left half done.
#pragma once

namespace bitmill {

// While any of these lives, such a signal is only noted, and the last one to go raises it again. Signals that the
// program handles or ignores are left alone. A signal mask would not do, since any other thread may take the signal.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

}  // namespace bitmill
