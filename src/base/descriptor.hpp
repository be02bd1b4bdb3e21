// A file descriptor that is closed at the end of its scope.
#pragma once

#include <unistd.h>

namespace bitmill {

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

}  // namespace bitmill
