// The CUDA runtime, as a caller of the library would use it.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <stdexcept>

namespace bitmill::tests {

inline void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

// Non-blocking: the default stream does not wait for it.
class Stream {
 public:
  Stream() { check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  ~Stream() { cudaStreamDestroy(stream_); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  [[nodiscard]] cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

// What `calls` put on the stream. The global mode of capture fails on any call that allocates or synchronizes.
class Graph {
 public:
  Graph(const Stream& stream, const std::function<void()>& calls) : stream_(stream.get()) {
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
    try {
      calls();
    } catch (...) {
      cudaStreamEndCapture(stream_, &graph);  // or every later test would fail too
      throw;
    }
    check_cuda(cudaStreamEndCapture(stream_, &graph));
    check_cuda(cudaGraphGetNodes(graph, nullptr, &nodes_));
    check_cuda(cudaGraphInstantiate(&executable_, graph));
    check_cuda(cudaGraphDestroy(graph));
  }
  ~Graph() { cudaGraphExecDestroy(executable_); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  [[nodiscard]] size_t nodes() const { return nodes_; }
  void replay() const { check_cuda(cudaGraphLaunch(executable_, stream_)); }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t executable_ = nullptr;
  size_t nodes_ = 0;
};

// Launches a kernel that lets the next one start at once, idles for some milliseconds, and only then copies.
void copy_slowly(void* to, const void* from, size_t bytes, const Stream& stream);

}  // namespace bitmill::tests
