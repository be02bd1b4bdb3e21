#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/atomic_file.hpp"
#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace bitmill {
namespace {

[[noreturn]] void reject_read(const std::string& path, const char* kind) {
  const std::string cause = std::generic_category().message(errno);
  reject("cannot read the ", kind, " ", path, ": ", cause, "; check the path");
}

std::string read_to_end(int file, const std::string& path, size_t most_bytes, const char* kind) {
  std::string content;
  std::array<char, 16384> piece{};
  while (const ssize_t count = read(file, piece.data(), piece.size())) {
    if (count < 0) reject_read(path, kind);
    content.append(piece.data(), count);
    if (content.size() > most_bytes) {
      reject("the ", kind, " ", path, " is over ", most_bytes >> 20, " MiB; check the path, or split the file");
    }
  }
  return content;
}

template <class Write>
void explained(const std::string& path, const char* kind, const Write& write) {
  try {
    write();
  } catch (const WriteFailure& failure) {
    reject("cannot write the ", kind, " ", path, ": ", failure.what(), "; ",
           failure.code == EBUSY ? "end what uses it, or name another file"
                                 : "name a file in a folder that can be written to");
  }
}

}  // namespace

std::string read_file(const std::string& path, size_t most_bytes, const char* kind) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) reject_read(path, kind);
  return read_to_end(file.get(), path, most_bytes, kind);
}

void replace_file(const std::string& path, std::string_view content, const char* kind) {
  explained(path, kind, [&] { write_atomically(path, {&content, 1}); });
}

void revise_file(const std::string& path, size_t most_bytes, const char* kind,
                 const std::function<std::string(std::string_view)>& revise) {
  const auto revise_old = [&](int file) { return revise(file < 0 ? "" : read_to_end(file, path, most_bytes, kind)); };
  explained(path, kind, [&] { revise_atomically(path, revise_old); });
}

}  // namespace bitmill
