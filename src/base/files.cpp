#include "base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "base/error.hpp"

namespace bitmill {
namespace {

struct Close {
  void operator()(FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<FILE, Close>;

std::string last_cause() { return std::generic_category().message(errno); }

// Where the links lead, whether or not a file is there yet. For a loop, the result is still a link.
std::string behind_links(std::filesystem::path path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code not_a_link;
  for (int link = 0; link < kMostLinks; ++link) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

std::string read_file(const std::string& path, size_t most_bytes, const char* kind) {
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string content;
  std::array<char, 16384> piece{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    content.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (content.size() > most_bytes) {
      reject("the ", kind, " ", path, " is over ", most_bytes >> 20, " MiB; check the path, or split the file");
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    const std::string cause = last_cause();
    reject("cannot read the ", kind, " ", path, ": ", cause, "; check the path");
  }
  return content;
}

void replace_file(const std::string& path, std::string_view content, const char* kind) {
  const std::string target = behind_links(path);
  struct stat old {};
  const bool exists = lstat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) reject("cannot write the ", kind, " ", path, ": it is not a file; name one");

  const std::string draft = text(target, ".", std::random_device{}(), ".tmp");
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (file && exists) fchmod(fileno(file.get()), old.st_mode);
  if (file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
      std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const std::string cause = last_cause();
  if (file) unlink(draft.c_str());
  reject("cannot write the ", kind, " ", path, ": ", cause, "; name a file in a folder that can be written to");
}

}  // namespace bitmill
