#include "base/threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace bitmill {
namespace {

std::atomic<int> chosen_threads{0};  // 0 until the default has been worked out

thread_local bitmill_thread_pool borrowed{};

// Waking a thread takes longer than a small product, and a model's products follow each other closely. So a thread
// keeps asking for a while before it sleeps. Returns whether the answer was yes.
template <class Question>
bool becomes_true_soon(const Question& question) {
  constexpr std::chrono::microseconds kPatience{200};
  if (question()) return true;
  for (const auto end = std::chrono::steady_clock::now() + kPatience; std::chrono::steady_clock::now() < end;) {
    if (question()) return true;
    std::this_thread::yield();
  }
  return false;
}

void lock_soon(std::unique_lock<std::mutex>& lock) {
  if (!becomes_true_soon([&] { return lock.try_lock(); })) lock.lock();
}

// One call of parallel_for. It lives on its caller's stack.
class Job {
 public:
  Job(int64_t count, const std::function<void(int64_t)>& body) : body_(body), count_(count), failed_index_(count) {}

  void work() noexcept {
    if (next_ >= count_) return;
    std::fenv_t callers_mode;
    std::fegetenv(&callers_mode);
    std::fesetenv(FE_DFL_ENV);
    Interruptible* const outer = std::exchange(Interruptible::current(), interruptible_);
    for (int64_t index = next_++; index < count_; index = next_++) {
      try {
        if (interruptible_ != nullptr) {
          interruptible_->poll();
          interruptible_->throw_if_raised();
        }
        body_(index);
      } catch (...) {
        record_failure(index);
      }
    }
    Interruptible::current() = outer;
    std::fesetenv(&callers_mode);
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
    if (interruptible_ != nullptr) interruptible_->throw_if_raised();
  }

 private:
  // Indices are handed out in order, so every lower one has started and will still run to its end.
  void record_failure(int64_t index) {
    next_ = count_;
    const std::lock_guard lock(failure_mutex_);
    if (index > failed_index_) return;
    failed_index_ = index;
    failure_ = std::current_exception();
  }

  const std::function<void(int64_t)>& body_;
  int64_t count_;
  Interruptible* interruptible_ = Interruptible::current();
  std::atomic<int64_t> next_{0};
  std::mutex failure_mutex_;
  int64_t failed_index_;
  std::exception_ptr failure_;
};

// Callers work on their own jobs, so a job ends even if every worker is busy elsewhere or none could be started.
// The pool holds no heap memory, so that it can be abandoned after fork() and dlclose().
class Pool {
 public:
  void run(Job& job, int helpers) {
    std::unique_lock lock(mutex_, std::defer_lock);
    lock_soon(lock);
    while (!stopping_ && started_ < helpers && pthread_create(&workers_[started_], nullptr, serve, this) == 0) {
      ++started_;
    }
    Request request{.job = &job, .wanted = helpers, .next = requests_};
    requests_ = &request;
    ++posts_;
    lock.unlock();
    for (int helper = 0; helper < helpers; ++helper) posted_.notify_one();

    job.work();

    becomes_true_soon([&] { return request.working == 0; });
    lock_soon(lock);
    Request** link = &requests_;
    while (*link != &request) link = &(*link)->next;
    *link = request.next;
    // A helper's last task may be a whole expert, so the caller goes on asking its interrupt.
    while (!finished_.wait_for(lock, Interruptible::kPeriod, [&] { return request.working == 0; })) {
      lock.unlock();
      if (Interruptible::current() != nullptr) Interruptible::current()->poll();
      lock.lock();
    }
  }

  void stop() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    posted_.notify_all();
    for (int worker = 0; worker < started_; ++worker) pthread_join(workers_[worker], nullptr);
  }

 private:
  struct Request {
    Job* job;
    int wanted;
    std::atomic<int> working = 0;
    Request* next;
  };

  static void* serve(void* pool) {
    static_cast<Pool*>(pool)->serve_until_stopped();
    return nullptr;
  }

  void wait_for_post(std::unique_lock<std::mutex>& lock) {
    const uint64_t seen = posts_;
    lock.unlock();
    becomes_true_soon([&] { return posts_ != seen; });
    lock_soon(lock);
    if (posts_ == seen && !stopping_) posted_.wait(lock);
  }

  void serve_until_stopped() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      Request* request = requests_;
      while (request != nullptr && request->wanted == 0) request = request->next;
      if (request == nullptr) {
        wait_for_post(lock);
        continue;
      }
      --request->wanted;
      ++request->working;
      lock.unlock();
      request->job->work();
      lock_soon(lock);
      request->wanted = 0;  // no index is left
      if (--request->working == 0) finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_, finished_;
  Request* requests_ = nullptr;
  std::atomic<uint64_t> posts_ = 0;
  std::array<pthread_t, kMaxThreads> workers_{};
  int started_ = 0;
  bool stopping_ = false;
};

// The pool is stopped at exit but never destroyed, so calls from later exit handlers still run, on their own thread.
alignas(Pool) std::array<std::byte, sizeof(Pool)> pool_storage;
std::atomic<Pool*> pool{nullptr};

void make_pool() { pool = new (pool_storage.data()) Pool; }

[[gnu::constructor]] void open_pool() {
  make_pool();
  // A child has none of the workers, and may have inherited the mutex locked.
  pthread_atfork(nullptr, nullptr, make_pool);
}

[[gnu::destructor]] void close_pool() { pool.load()->stop(); }

// An engine's pool need not allow a call within its own tasks, so those have one thread.
void work_alone(void* job, size_t /*index*/) {
  const bitmill_thread_pool outer =
      std::exchange(borrowed, {.size = 0, .run = nullptr, .context = nullptr, .threads = 1});
  static_cast<Job*>(job)->work();
  borrowed = outer;
}

}  // namespace

void set_threads(int threads) {
  if (threads < 0 || threads > kMaxThreads) {
    reject("threads is ", threads, "; pass 1 to ", kMaxThreads, ", or 0 for the default");
  }
  chosen_threads = threads;
}

void borrow_threads(const bitmill_thread_pool& threads) noexcept { borrowed = threads; }

int thread_count() noexcept {
  if (borrowed.threads > 0) return static_cast<int>(borrowed.threads);
  int threads = chosen_threads;
  if (threads != 0) return threads;
  const int cores = std::min(usable_cores(), kMaxThreads);
  return chosen_threads.compare_exchange_strong(threads, cores) ? cores : threads;
}

void parallel_for(int64_t count, const std::function<void(int64_t)>& body) {
  Job job(count, body);
  const auto helpers = static_cast<int>(std::min<int64_t>(count, thread_count())) - 1;
  Pool* workers = pool;  // null in a static initializer that runs before ours
  if (helpers > 0 && borrowed.run != nullptr) {
    const bitmill_thread_pool engine = borrowed;
    engine.run(engine.context, work_alone, &job, helpers + 1);
  } else if (helpers > 0 && workers != nullptr) {
    workers->run(job, helpers);
  } else {
    job.work();
  }
  job.rethrow_failure();
}

}  // namespace bitmill
