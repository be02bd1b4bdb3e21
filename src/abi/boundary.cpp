#include "abi/boundary.hpp"

#include <new>

namespace bitmill::abi {
namespace {

// A fixed buffer, because reporting that memory ran out must not need any.
thread_local char last_error[1024] = "";  // NOLINT(*-avoid-c-arrays)

constexpr size_t kMaxStructBytes = 4096;

}  // namespace

bitmill_status record_current_exception() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    write_text(last_error, failure.what());
    return failure.status();
  } catch (const std::bad_alloc&) {
    write_text(last_error, "out of host memory; free some, or use a smaller weight");
    return BITMILL_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    write_text(last_error, error.what());
  } catch (...) {
    write_text(last_error, "an unknown exception; please report this as a bug");
  }
  return BITMILL_INTERNAL_ERROR;
}

size_t checked_size(const void* sized, const char* name) {
  if (sized == nullptr) reject(name, " is NULL; pass a valid pointer");
  size_t size = 0;
  std::memcpy(&size, sized, sizeof(size));
  if (size <= sizeof(size) || size > kMaxStructBytes || size % alignof(size_t) != 0) {
    reject(name, "->size is ", size, "; set it to the struct's sizeof");
  }
  return size;
}

void read_sized_bytes(void* to, size_t known, const void* from, const char* name) {
  const size_t size = checked_size(from, name);
  const auto* bytes = static_cast<const unsigned char*>(from);
  if (size > known && std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; })) {
    reject(name, " sets fields that bitmill ", bitmill_version(), " does not have; upgrade the library");
  }
  std::memcpy(to, from, std::min(size, known));
}

}  // namespace bitmill::abi

const char* bitmill_last_error() { return bitmill::abi::last_error; }
