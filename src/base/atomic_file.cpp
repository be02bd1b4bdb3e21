#include "atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <thread>
#include <tuple>

#include "deferred_signals.hpp"
#include "descriptor.hpp"

namespace bitmill {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Pieces = std::span<const std::string_view>;
using Status = struct stat;

constexpr mode_t kNewMode = 0666;  // less the umask
constexpr std::chrono::seconds kMostWait{60};
constexpr std::chrono::milliseconds kBetweenTries{5};

[[noreturn]] void fail() {
  const int code = errno;
  throw WriteFailure(code, std::generic_category().message(code));
}

// Where the links lead, whether or not a file is there yet. For a loop, the result is still a link.
fs::path behind_links(fs::path path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code not_a_link;
  for (int link = 0; link < kMostLinks; ++link) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

// The writers' turn. The lock is on the file itself, so there is no lock file, and it ends with its process.
class Turn {
 public:
  explicit Turn(const fs::path& target) : target_(target), file_(open_to_lock(target)) {
    if (!file_.is_open() || fstat(file_.get(), &status_) != 0) fail();
    const auto deadline = Clock::now() + kMostWait;
    while (!(is_locked_ = flock(file_.get(), LOCK_EX | LOCK_NB) == 0)) {
      if (errno != EWOULDBLOCK || !is_current()) break;  // a file system without locks can still be written to
      if (Clock::now() > deadline) {
        throw WriteFailure(EBUSY,
                           "another process has held its lock for " + std::to_string(kMostWait.count()) + " seconds");
      }
      std::this_thread::sleep_for(kBetweenTries);
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { flock(file_.get(), LOCK_UN); }  // closing is not enough if a child has been forked

  // False once the writer before has replaced the file, whose lock then means nothing. Opening it gets past NFS's
  // cache.
  [[nodiscard]] bool is_current() const {
    const Descriptor named(open(target_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!named.is_open() && errno != ENOENT) fail();
    Status now{};
    return fstat(named.get(), &now) == 0 && now.st_dev == status_.st_dev && now.st_ino == status_.st_ino;
  }

  [[nodiscard]] int file() const { return file_.get(); }
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] bool is_locked() const { return is_locked_; }

 private:
  // NFS locks only a file that is open for writing, and elsewhere a read-only file may yet be replaced.
  static int open_to_lock(const fs::path& target) {
    const int file = open(target.c_str(), O_RDWR | O_CLOEXEC);
    return file >= 0 ? file : open(target.c_str(), O_RDONLY | O_CLOEXEC);
  }

  fs::path target_;
  Descriptor file_;
  Status status_{};
  bool is_locked_ = false;
};

// The name of a draft, for as long as it needs one.
class DraftName {
 public:
  // Under the lock, the name follows from the old file. So a draft that has it already is one of a killed writer.
  DraftName(const fs::path& folder, const Turn* turn) {
    const bool is_alone = turn != nullptr && turn->is_locked();
    const std::string number =
        is_alone ? std::to_string(turn->status().st_ino) : "new-" + std::to_string(std::random_device{}());
    path_ = folder / (".bitmill-" + number + ".tmp");
    unlink(c_str());
  }
  DraftName(const DraftName&) = delete;
  DraftName& operator=(const DraftName&) = delete;
  ~DraftName() {
    if (!path_.empty()) unlink(c_str());
  }

  [[nodiscard]] const char* c_str() const { return path_.c_str(); }

  void rename_to(const fs::path& target) {
    if (std::rename(c_str(), target.c_str()) != 0) fail();
    path_.clear();
  }

 private:
  DeferredSignals deferred_;
  fs::path path_;
};

void fill(const Descriptor& draft, Pieces pieces, const Turn* turn) {
  if (!draft.is_open()) fail();
  if (turn != nullptr) {
    const Status& old = turn->status();
    if (fchown(draft.get(), old.st_uid, old.st_gid) != 0) std::ignore = fchown(draft.get(), -1, old.st_gid);
    fchmod(draft.get(), old.st_mode);
  }
  for (std::string_view piece : pieces) {
    while (!piece.empty()) {
      const ssize_t count = write(draft.get(), piece.data(), piece.size());
      if (count < 0 && errno != EINTR) fail();
      if (count > 0) piece.remove_prefix(count);
    }
  }
  if (fsync(draft.get()) != 0) fail();
}

bool give_name(const Descriptor& unnamed, const char* name) {
  const std::string handle = "/proc/self/fd/" + std::to_string(unnamed.get());
  return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

// Without a turn there is no file yet. It is then made by a link, which fails if another writer has been first.
bool put(const fs::path& target, Pieces pieces, const Turn* turn) {
  const fs::path folder = target.parent_path();
  const Descriptor unnamed(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewMode));
  if (unnamed.is_open()) {
    fill(unnamed, pieces, turn);
    if (turn == nullptr && give_name(unnamed, target.c_str())) return true;
    if (turn == nullptr && errno == EEXIST) return false;
  }
  DraftName draft(folder, turn);
  if (!unnamed.is_open() || !give_name(unnamed, draft.c_str())) {
    fill(Descriptor(open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewMode)), pieces, turn);
  }
  if (turn == nullptr && link(draft.c_str(), target.c_str()) == 0) return true;
  if (turn == nullptr && errno == EEXIST) return false;
  draft.rename_to(target);
  return true;
}

// `attempt` takes the file behind the links and the turn, and returns what `put` does.
template <class Attempt>
void in_turn(const std::string& path, const Attempt& attempt) {
  fs::path target;
  for (bool is_done = false; !is_done;) {
    target = behind_links(fs::path(".") / path);
    Status found{};
    if (lstat(target.c_str(), &found) != 0) {
      if (errno != ENOENT) fail();
      is_done = attempt(target, nullptr);
      continue;
    }
    if (!S_ISREG(found.st_mode)) throw WriteFailure(EINVAL, "it is not a file");
    const Turn turn(target);
    is_done = turn.is_current() && attempt(target, &turn);
  }
  // The new name must outlast a crash too. Not every file system can do that for a folder.
  fsync(Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).get());
}

}  // namespace

void write_atomically(const std::string& path, Pieces pieces) {
  in_turn(path, [&](const fs::path& target, const Turn* turn) { return put(target, pieces, turn); });
}

void revise_atomically(const std::string& path, const std::function<std::string(int)>& revise) {
  in_turn(path, [&](const fs::path& target, const Turn* turn) {
    const std::string content = revise(turn != nullptr ? turn->file() : -1);
    const std::string_view piece = content;
    return put(target, {&piece, 1}, turn);
  });
}

}  // namespace bitmill
