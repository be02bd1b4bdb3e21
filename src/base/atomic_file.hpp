// The one way in which a file is written. The Python binding compiles it too, so it needs nothing else of the library.
//
// A reader sees the old content or the new, even after a crash, and writers of one file take turns. A symbolic link
// stays, and so do the file's mode and, where that is allowed, its owner.
//
// The draft has no name until it is whole, and signals wait while it has one. That leaves SIGKILL and a power cut
// between two system calls, or during the write on a file system without O_TMPFILE. The next write removes that draft.
#pragma once

#include <unistd.h>

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bitmill {

// Closes the file at the end of its scope.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}  // negative if opening it failed
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

struct WriteFailure : std::runtime_error {
  WriteFailure(int number, const std::string& cause) : std::runtime_error(cause), code(number) {}
  int code;  // as in errno
};

void write_atomically(const std::string& path, std::span<const std::string_view> pieces);

// `revise` makes the new content from a descriptor of the file, or from -1 if there is none. No other writer comes in
// between: if one makes the file first, `revise` is called again.
void revise_atomically(const std::string& path, const std::function<std::string(int)>& revise);

}  // namespace bitmill
