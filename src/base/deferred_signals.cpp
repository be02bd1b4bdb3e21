#include "deferred_signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace bitmill {
namespace {

// What terminals, job schedulers and resource limits end a process with.
constexpr std::array kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ};

std::mutex mutex;
int holders = 0;
std::atomic<pid_t> deferring{0};  // the process, so that a child which is forked meanwhile defers nothing
std::atomic<int> noted{0};

void change_handler(int signal, void (*from)(int), void (*to)(int)) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) return;
  action.sa_handler = to;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

// The signal is noted before the check, so that either this or the last holder sees it.
void note(int signal) {
  noted = signal;
  if (deferring == getpid()) return;
  change_handler(signal, note, SIG_DFL);
  kill(getpid(), signal);
}

}  // namespace

DeferredSignals::DeferredSignals() {
  const std::lock_guard lock(mutex);
  if (deferring.exchange(getpid()) != getpid()) holders = 0;
  if (holders++ > 0) return;
  for (const int signal : kSignals) change_handler(signal, SIG_DFL, note);
}

DeferredSignals::~DeferredSignals() {
  const std::lock_guard lock(mutex);
  if (--holders > 0) return;
  deferring = 0;
  for (const int signal : kSignals) change_handler(signal, note, SIG_DFL);
  if (const int signal = noted.exchange(0)) kill(getpid(), signal);
}

}  // namespace bitmill
