// C++17 ownership and exceptions over the C headers, whose comments say what each call does. routing.hpp has the rest.
#pragma once

#include <bitmill/bitmill.h>
#include <bitmill/layouts.h>
#include <bitmill/shards.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

namespace bitmill {  // NOLINT(modernize-concat-nested-namespaces): a nested inline name needs C++20
// Keeps these names apart from the library's own at link time.
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(bitmill_status status, const char* message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] bitmill_status status() const noexcept { return status_; }

 private:
  bitmill_status status_;
};

// Throws if a function of bitmill.h has just failed.
inline void check(bitmill_status status) {
  if (status != BITMILL_OK) throw Error(status, bitmill_last_error());
}

// A sized struct of bitmill.h with every field at its default.
template <class Struct>
Struct sized() {
  Struct value{};
  value.size = sizeof(Struct);
  return value;
}

namespace detail {

// Calls a C function that writes its result through its last argument.
template <class Result, class Function, class... Arguments>
Result result_of(Result result, Function function, Arguments... arguments) {
  check(function(arguments..., &result));
  return result;
}

// The same for one whose last arguments are an array, its capacity and the count of all items.
template <class Item, class Function, class... Arguments>
std::vector<Item> list_of(Function function, Arguments... arguments) {
  std::vector<Item> items(result_of(size_t{}, function, arguments..., nullptr, size_t{0}), sized<Item>());
  result_of(size_t{}, function, arguments..., items.data(), items.size());
  return items;
}

}  // namespace detail

inline bitmill_build_info build_info() {
  return detail::result_of(sized<bitmill_build_info>(), bitmill_get_build_info);
}

// 0 where there is no usable GPU. bitmill_last_error() then says why.
inline int32_t device_count() {
  int32_t count = 0;
  if (const bitmill_status status = bitmill_device_count(&count); status != BITMILL_NO_DEVICE) check(status);
  return count;
}

inline bitmill_device_info device_info(int32_t device) {
  return detail::result_of(sized<bitmill_device_info>(), bitmill_get_device_info, device);
}

inline void set_threads(int32_t threads) { check(bitmill_set_threads(threads)); }
inline int32_t get_threads() noexcept { return bitmill_get_threads(); }
inline void set_interrupt(bitmill_interrupt function, void* context = nullptr) noexcept {
  bitmill_set_interrupt(function, context);
}
inline void synchronize(int32_t device, void* stream = nullptr) { check(bitmill_synchronize(device, stream)); }

// A view of a contiguous row-major matrix. The library writes only through views that it names `y` or `out...`.
inline bitmill_matrix matrix(const void* data, bitmill_dtype dtype, int64_t rows, int64_t cols,
                             int32_t device = BITMILL_CPU) {
  return {const_cast<void*>(data), dtype, device, rows, cols, cols, 1};
}

// The same memory, with rows and columns exchanged. scaled_mm's b is the transpose of a row-major weight [N, K].
inline bitmill_matrix transposed(const bitmill_matrix& view) {
  return {view.data, view.dtype, view.device, view.cols, view.rows, view.col_stride, view.row_stride};
}

// `format` must outlive the result.
inline bitmill_weight_spec weight_spec(const char* format, int64_t n, int64_t k,
                                       bitmill_dtype scale_dtype = BITMILL_DEFAULT_DTYPE,
                                       bitmill_dtype zero_dtype = BITMILL_DEFAULT_DTYPE) {
  return {sizeof(bitmill_weight_spec), format, n, k, scale_dtype, zero_dtype, 0};
}

// `found` must outlive the result.
inline bitmill_weight_spec weight_spec(const bitmill_found_spec& found) {
  auto spec = weight_spec(found.format, found.n, found.k, found.scale_dtype, found.zero_dtype);
  spec.gathered_k = found.gathered_k;
  return spec;
}
bitmill_weight_spec weight_spec(const bitmill_found_spec&& found) = delete;

inline bitmill_found_spec find_spec(const bitmill_tensors& tensors, void* stream = nullptr) {
  auto found = sized<bitmill_found_spec>();
  check(bitmill_tensors_find_spec(&tensors, &found, stream));
  return found;
}

inline bitmill_found_spec find_spec(const std::vector<bitmill_piece>& pieces, int32_t axis, void* stream = nullptr) {
  auto found = sized<bitmill_found_spec>();
  check(bitmill_pieces_find_spec(pieces.data(), pieces.size(), axis, &found, stream));
  return found;
}

inline size_t weight_bytes(const bitmill_weight_spec& spec) {
  return detail::result_of(size_t{}, bitmill_weight_bytes, &spec);
}

// Memory on the CPU or a GPU. Move-only.
class Buffer {
 public:
  Buffer() = default;
  Buffer(int32_t device, size_t bytes)
      : data_(detail::result_of<void*>(nullptr, bitmill_allocate, device, bytes), Free{device}), size_(bytes) {}

  [[nodiscard]] void* data() const noexcept { return data_.get(); }
  [[nodiscard]] size_t size() const noexcept { return data_ ? size_ : 0; }
  [[nodiscard]] int32_t device() const noexcept { return data_.get_deleter().device; }

  // Both copy size() bytes after the stream's earlier work, and wait for them.
  void copy_from_host(const void* from, void* stream = nullptr) {
    check(bitmill_copy(data_.get(), device(), from, BITMILL_CPU, size(), stream));
  }
  void copy_to_host(void* to, void* stream = nullptr) const {
    check(bitmill_copy(to, BITMILL_CPU, data_.get(), device(), size(), stream));
  }

 private:
  struct Free {
    int32_t device;
    void operator()(void* data) const noexcept { bitmill_free(device, data); }
  };
  std::unique_ptr<void, Free> data_{nullptr, Free{BITMILL_CPU}};
  size_t size_ = 0;
};

// A packed weight. Move-only.
class Weight {
 public:
  Weight() = default;
  // Has no values until it is filled. With a null `buffer` the library allocates.
  Weight(const bitmill_weight_spec& spec, int32_t device, void* buffer = nullptr, size_t buffer_bytes = 0)
      : handle_(
            detail::result_of<bitmill_weight*>(nullptr, bitmill_weight_create, &spec, device, buffer, buffer_bytes)) {}

  // Over packed bytes that `buffer` holds already.
  static Weight attach(const bitmill_weight_spec& spec, int32_t device, void* buffer, size_t buffer_bytes) {
    Weight weight;
    weight.handle_.reset(
        detail::result_of<bitmill_weight*>(nullptr, bitmill_weight_attach, &spec, device, buffer, buffer_bytes));
    return weight;
  }

  void quantize(const bitmill_matrix& dense, void* stream = nullptr) {
    check(bitmill_weight_quantize(handle_.get(), &dense, stream));
  }
  void pack(const bitmill_codes& codes, void* stream = nullptr) {
    check(bitmill_weight_pack(handle_.get(), &codes, stream));
  }
  void copy_from(const Weight& source, void* stream = nullptr) {
    check(bitmill_weight_copy(handle_.get(), source.get(), stream));
  }
  void import_tensors(const bitmill_tensors& tensors, void* stream = nullptr) {
    check(bitmill_weight_import(handle_.get(), &tensors, stream));
  }
  void assemble(const std::vector<bitmill_piece>& pieces, int32_t axis, void* stream = nullptr) {
    check(bitmill_weight_assemble(handle_.get(), pieces.data(), pieces.size(), axis, stream));
  }
  void unpack(const bitmill_codes& out, void* stream = nullptr) const {
    check(bitmill_weight_unpack(get(), &out, stream));
  }
  void dequantize(const bitmill_matrix& out, void* stream = nullptr) const {
    check(bitmill_weight_dequantize(get(), &out, stream));
  }

  [[nodiscard]] bitmill_weight_info info() const {
    return detail::result_of(sized<bitmill_weight_info>(), bitmill_weight_get_info, get());
  }
  [[nodiscard]] size_t workspace_bytes(int64_t max_m) const {
    return detail::result_of(size_t{}, bitmill_workspace_bytes, get(), max_m);
  }
  [[nodiscard]] size_t workspace_bytes(int64_t max_m, const bitmill_matmul_options& options) const {
    return detail::result_of(size_t{}, bitmill_matmul_workspace_bytes, get(), max_m, &options);
  }
  [[nodiscard]] size_t fp8_workspace_bytes(int64_t max_m) const {
    return detail::result_of(size_t{}, bitmill_fp8_workspace_bytes, get(), max_m);
  }

  [[nodiscard]] bitmill_weight* get() const noexcept { return handle_.get(); }

 private:
  struct Destroy {
    void operator()(bitmill_weight* handle) const noexcept { bitmill_weight_destroy(handle); }
  };
  std::unique_ptr<bitmill_weight, Destroy> handle_;
};

// The weight for matmul's `gate` option, on the same device as `gate`.
inline Weight gated(const Weight& gate, const Weight& up, void* stream = nullptr) {
  std::vector<bitmill_piece> pieces(2, sized<bitmill_piece>());
  pieces[0].weight = gate.get();
  pieces[1].weight = up.get();
  const bitmill_found_spec found = find_spec(pieces, BITMILL_ALTERNATING, stream);
  Weight joined(weight_spec(found), gate.info().device);
  joined.assemble(pieces, BITMILL_ALTERNATING, stream);
  return joined;
}

inline void matmul(const bitmill_matrix& x, const Weight& weight, const bitmill_matrix& y,
                   const bitmill_matmul_options& options = sized<bitmill_matmul_options>()) {
  check(bitmill_matmul(&x, weight.get(), &y, &options));
}

// matmul's options for FP8 activations. `workspace` has the weight's fp8_workspace_bytes, and must outlive the product.
inline bitmill_matmul_options fp8_options(const Buffer& workspace, int64_t activations = BITMILL_ACTIVATIONS_FP8) {
  auto options = sized<bitmill_matmul_options>();
  options.activations = activations;
  options.workspace = workspace.data();
  options.workspace_bytes = workspace.size();
  return options;
}
bitmill_matmul_options fp8_options(const Buffer&& workspace, int64_t activations = BITMILL_ACTIVATIONS_FP8) = delete;

inline void scaled_mm(const bitmill_matrix& a, const bitmill_matrix& b, const bitmill_matrix& scale_a,
                      const bitmill_matrix& scale_b, const bitmill_matrix& y,
                      const bitmill_scaled_mm_options& options = sized<bitmill_scaled_mm_options>()) {
  check(bitmill_scaled_mm(&a, &b, &scale_a, &scale_b, &y, &options));
}

// `out_scales` is null with a static scale.
inline void quantize_activations(const bitmill_matrix& x, const bitmill_matrix& out, const bitmill_matrix* out_scales,
                                 const bitmill_activation_options& options = sized<bitmill_activation_options>()) {
  check(bitmill_quantize_activations(&x, &out, out_scales, &options));
}

inline void use_cublaslt(int32_t device, bool use = true) { check(bitmill_use_cublaslt(device, use ? 1 : 0)); }

// Every candidate plan, best first.
inline std::vector<bitmill_plan> explain(const bitmill_problem& problem) {
  return detail::list_of<bitmill_plan>(bitmill_explain, &problem);
}

// The same for activations of the default type, no workspace, and a device such as "h100" or "cuda:0".
inline std::vector<bitmill_plan> explain(const bitmill_weight_spec& weight, int64_t m, const char* device) {
  auto problem = sized<bitmill_problem>();
  problem.weight = &weight;
  problem.m = m;
  problem.device = device;
  return explain(problem);
}

// The launches of the plan that the product runs, in order.
inline std::vector<bitmill_step> explain_steps(const bitmill_problem& problem) {
  return detail::list_of<bitmill_step>(bitmill_explain_steps, &problem);
}

// A timing for each arm. One that fails has its own status, and does not throw.
inline std::vector<bitmill_timing> measure(const Weight& weight, const std::vector<bitmill_arm>& arms,
                                           int32_t rounds = 0) {
  std::vector<bitmill_timing> timings(arms.size(), sized<bitmill_timing>());
  check(bitmill_measure(weight.get(), arms.data(), arms.size(), rounds, timings.data()));
  return timings;
}

// The same, where one call of an arm runs all the products in order.
inline std::vector<bitmill_timing> measure_block(const std::vector<bitmill_block_product>& products,
                                                 const std::vector<bitmill_arm>& arms, int32_t rounds = 0) {
  std::vector<bitmill_timing> timings(arms.size(), sized<bitmill_timing>());
  check(bitmill_measure_block(products.data(), products.size(), arms.data(), arms.size(), rounds, timings.data()));
  return timings;
}

}  // namespace v1
}  // namespace bitmill
