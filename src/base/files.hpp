// Whole files. `kind` says what one holds, for messages. atomic_file.hpp says what the two that write promise.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace bitmill {

std::string read_file(const std::string& path, size_t most_bytes, const char* kind);

void replace_file(const std::string& path, std::string_view content, const char* kind);

// `revise` makes the new content from the old, which is empty if there is no file. It may be called more than once.
void revise_file(const std::string& path, size_t most_bytes, const char* kind,
                 const std::function<std::string(std::string_view)>& revise);

}  // namespace bitmill
