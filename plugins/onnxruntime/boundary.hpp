// Errors on their way between onnxruntime and the plug-in.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <sstream>
#include <stdexcept>
#include <string>

namespace bitmill::ort {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream words;
  (words << ... << parts);
  return words.str();
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::runtime_error(text(parts...));
}

// No exception may reach onnxruntime, which may have been built with another C++ library.
template <class Body>
OrtStatus* guarded(const Body& body) noexcept {
  try {
    body();
    return nullptr;
  } catch (const std::exception& error) {
    return Ort::GetApi().CreateStatus(ORT_FAIL, text("bitmill: ", error.what()).c_str());
  }
}

}  // namespace bitmill::ort
