#include "support/status.hpp"

namespace bitmill::tests {

testing::AssertionResult fails(bitmill_status status, bitmill_status expected, const std::string& words) {
  if (status == BITMILL_OK) return testing::AssertionFailure() << "the call succeeded";
  const std::string message = bitmill_last_error();
  if (status == expected && message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

testing::AssertionResult says(const std::string& text, const std::string& words) {
  return testing::AssertionResult(text.find(words) != std::string::npos) << '"' << words << "\" in: " << text;
}

}  // namespace bitmill::tests
