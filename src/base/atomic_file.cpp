#include "atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <random>
#include <system_error>
#include <thread>
#include <tuple>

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

// What terminals, job schedulers and resource limits end a process with.
constexpr std::array kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ};

std::mutex holders_mutex;
int holders = 0;
std::atomic<pid_t> deferring{0};  // the process, so that a child which is forked meanwhile defers nothing
std::atomic<int> noted{0};

void change_handler(int signal, void (*from)(int), void (*to)(int)) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) return;
  action.sa_handler = to;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

// The signal is noted before the check, so that either this or the last holder sees it.
void note(int signal) {
  noted = signal;
  if (deferring == getpid()) return;
  change_handler(signal, note, SIG_DFL);
  kill(getpid(), signal);
}

// While any of these lives, a signal that would end the process is only noted, and the last one to go raises it again.
// Signals that the program handles or ignores are left alone. A signal mask would not do, since any other thread may
// take the signal.
class DeferredSignals {
 public:
  DeferredSignals() {
    const std::lock_guard lock(holders_mutex);
    if (deferring.exchange(getpid()) != getpid()) holders = 0;
    if (holders++ > 0) return;
    for (const int signal : kSignals) change_handler(signal, SIG_DFL, note);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() {
    const std::lock_guard lock(holders_mutex);
    if (--holders > 0) return;
    deferring = 0;
    for (const int signal : kSignals) change_handler(signal, note, SIG_DFL);
    if (const int signal = noted.exchange(0)) kill(getpid(), signal);
  }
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
