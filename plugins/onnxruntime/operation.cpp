#include "operation.hpp"

#include <numeric>

namespace bitmill::ort {
namespace {

void run_on_session(void* context, void (*task)(void*, size_t), void* argument, size_t count) {
  // No failure may be reported from here, so this thread takes the tasks if the pool refuses them.
  const Ort::Status status(
      Ort::GetApi().KernelContext_ParallelFor(static_cast<OrtKernelContext*>(context), task, count, 0, argument));
  for (size_t i = 0; i < count && !status.IsOK(); ++i) task(argument, i);
}

int64_t rows_of(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end() - 1, int64_t{1}, std::multiplies{});
}

}  // namespace

Call::Call(OrtKernelContext* context, std::span<const size_t> places, int32_t device)
    : context_(context), places_(places), device_(device) {
  if (device != BITMILL_CPU) return;
  auto pool = sized<bitmill_thread_pool>();
  pool.run = run_on_session;
  pool.context = context;
  check(bitmill_set_thread_pool(&pool));
}

Call::~Call() {
  if (device_ == BITMILL_CPU) bitmill_set_thread_pool(nullptr);
  if (workspace_ != nullptr) allocator_.Free(workspace_);
}

bitmill_matrix Call::input(size_t number, const char* name, int64_t cols) const {
  const Ort::ConstValue given = value(number);
  const auto info = given.GetTensorTypeAndShapeInfo();
  const Shape shape = info.GetShape();
  if (shape.empty() || shape.back() != cols) {
    refuse("the last axis of ", name, " has ", shape.empty() ? 0 : shape.back(),
           " values, and the node's weights need ", cols);
  }
  return matrix(given.GetTensorRawData(), dtype_of(info.GetElementType()), rows_of(shape), cols, device_);
}

bitmill_matrix Call::output(int64_t cols) const {
  const auto info = value(0).GetTensorTypeAndShapeInfo();
  Shape shape = info.GetShape();
  shape.back() = cols;
  return matrix(context_.GetOutput(0, shape).GetTensorMutableRawData(), dtype_of(info.GetElementType()), rows_of(shape),
                cols, device_);
}

void* Call::workspace(size_t bytes) {
  if (bytes == 0) return nullptr;
  const Ort::ConstMemoryInfo memory = value(0).GetTensorMemoryInfo();
  allocator_ = context_.GetAllocator(*static_cast<const OrtMemoryInfo*>(memory));
  Ort::ThrowOnError(
      Ort::GetApi().KernelContext_GetScratchBuffer(context_.GetOrtKernelContext(), memory, bytes, &workspace_));
  return workspace_;
}

OrtStatus* Operation::compute(OrtKernelContext* context, std::span<const size_t> places) const {
  return guarded([&] {
    Call call(context, places, device_);
    run(call);
  });
}

int64_t allowed_activations(const Node& node) {
  const bool allows_int8 = node.integer("accuracy_level", 0) == 4 && node.device() == BITMILL_CPU;
  return allows_int8 ? BITMILL_ACTIVATIONS_INT8 : BITMILL_ACTIVATIONS_AS_GIVEN;
}

Weight imported(const bitmill_tensors& tensors, int32_t device) {
  const bitmill_found_spec found = find_spec(tensors);
  Weight weight(weight_spec(found), device);
  weight.import_tensors(tensors);
  return weight;
}

Weight packed(const std::string& format, int64_t k, const bitmill_codes& codes, bitmill_dtype scales, int32_t device) {
  Weight weight(weight_spec(format.c_str(), codes.codes->rows, k, scales), device);
  weight.pack(codes);
  return weight;
}

}  // namespace bitmill::ort
