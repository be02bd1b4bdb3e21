// The one exception type inside the library. The C ABI turns it into a status and a message.
#pragma once

#include <bitmill/bitmill.h>

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace bitmill {

class Failure : public std::runtime_error {
 public:
  Failure(bitmill_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] bitmill_status status() const { return status_; }

 private:
  bitmill_status status_;
};

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());  // the host program's own could group digits
  (out << ... << parts);
  return out.str();
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(bitmill_status status, const Parts&... parts) {
  throw Failure(status, text(parts...));
}

// For bad input. The message names the argument, its value and the fix.
template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  fail(BITMILL_INVALID_ARGUMENT, parts...);
}

}  // namespace bitmill
