// Whole files. `kind` says what one holds, for messages.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bitmill {

std::string read_file(const std::string& path, size_t most_bytes, const char* kind);

// A reader sees the old content or the new, even after a crash. A symbolic link and the file's mode stay.
void replace_file(const std::string& path, std::string_view content, const char* kind);

}  // namespace bitmill
