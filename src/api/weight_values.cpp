// Filling weights and reading them back. The conversions run on the host; this file moves their data.
#include <cstring>
#include <list>

#include "api/boundary.hpp"
#include "api/weight.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/scales.hpp"

namespace bitmill::api {
namespace {

// The copies of one call. The caller's stream belongs to the first GPU that the call names, starting with the
// weight's; any other GPU uses its default stream.
class Transfers {
 public:
  Transfers(int weight_device, void* stream) : stream_device_(weight_device), stream_(stream) {
    // Waits now, since the stream's work may also be writing a source in host memory.
    if (weight_device != BITMILL_CPU) gpu::synchronize(weight_device, stream);
  }

  // `device` is the side that is not the host, or BITMILL_CPU.
  void copy(int device, void* to, const void* from, size_t bytes) {
    if (device == BITMILL_CPU) {
      std::memmove(to, from, bytes);
      return;
    }
    if (stream_device_ == BITMILL_CPU) stream_device_ = device;
    gpu::copy(device, to, from, bytes, device == stream_device_ ? stream_ : nullptr);
  }

  // The matrix itself, or a copy of its span that lives as long as this object. Null stays null.
  const bitmill_matrix* on_host(const bitmill_matrix* matrix, const char* name) {
    if (matrix == nullptr || matrix->device == BITMILL_CPU) return matrix;
    gpu::check_pointer(matrix->device, matrix->data, name);
    auto& [view, buffer] = copies_.emplace_back(*matrix, Buffer(BITMILL_CPU, span_bytes(*matrix)));
    copy(matrix->device, buffer.data(), matrix->data, buffer.size());
    view.data = buffer.data();
    view.device = BITMILL_CPU;
    return &view;
  }

 private:
  int stream_device_;
  void* stream_;
  std::list<std::pair<bitmill_matrix, Buffer>> copies_;
};

// The weight is touched only once every value has passed, so an error leaves it as it was.
template <class Convert>
void fill(bitmill_weight& weight, Transfers& transfers, const Convert& convert) {
  const Buffer staging(BITMILL_CPU, weight.layout.bytes);
  convert(staging.data());
  transfers.copy(weight.device, weight.data, staging.data(), staging.size());
  weight.filled = true;
}

std::string describe(const bitmill_weight& weight) {
  const Format& format = weight.layout.format;
  const std::string zeros = format.zeros == Zeros::none ? "" : text(" and ", dtype_name(zero_dtype(format)), " zeros");
  return text(weight.format_name, " [", weight.layout.n, ", ", weight.layout.k, "] with ",
              dtype_name(scale_dtype(format.scales)), " scales", zeros);
}

void quantize_into(bitmill_weight& weight, const bitmill_matrix& dense, void* stream) {
  check_dense(weight.layout, dense);
  Transfers transfers(weight.device, stream);
  const bitmill_matrix& values = *transfers.on_host(&dense, "dense");
  fill(weight, transfers, [&](std::byte* packed) { quantize(weight.layout, values, packed); });
}

void pack_into(bitmill_weight& weight, bitmill_codes parts, void* stream) {
  check_codes(weight.layout, parts);
  Transfers transfers(weight.device, stream);
  parts.codes = transfers.on_host(parts.codes, "codes");
  parts.scales = transfers.on_host(parts.scales, "scales");
  parts.zeros = transfers.on_host(parts.zeros, "zeros");
  parts.global_scale = transfers.on_host(parts.global_scale, "global_scale");
  parts.global_divisor = transfers.on_host(parts.global_divisor, "global_divisor");
  fill(weight, transfers, [&](std::byte* packed) { pack(weight.layout, parts, packed); });
}

void copy_into(bitmill_weight& weight, const bitmill_weight& source, void* stream) {
  if (source.layout != weight.layout) {
    reject("source is ", describe(source), " but weight is ", describe(weight), "; create both from the same spec");
  }
  Transfers transfers(weight.device, stream);
  const bitmill_matrix from = source.bytes();
  if (source.device == BITMILL_CPU || weight.device == BITMILL_CPU || !overlap(from, weight.bytes())) {
    transfers.copy(weight.device == BITMILL_CPU ? source.device : weight.device, weight.data, from.data, from.cols);
  } else {  // a GPU's copies must not overlap
    transfers.copy(weight.device, weight.data, transfers.on_host(&from, "source")->data, from.cols);
  }
  weight.filled = true;
}

// Leaves the memory between the elements of `out` as it was.
void dequantize_to_gpu(const Layout& layout, const std::byte* packed, const bitmill_matrix& out, Transfers& transfers) {
  const size_t row_bytes = layout.k * sizeof(float);
  const bool has_gaps = span_bytes(out) != layout.n * row_bytes;
  if (has_gaps && out.col_stride != 1) {
    const bitmill_matrix& host = *transfers.on_host(&out, "out");
    dequantize(layout, packed, host);
    transfers.copy(out.device, out.data, host.data, span_bytes(out));
    return;
  }
  gpu::check_pointer(out.device, out.data, "out");
  const Buffer values(BITMILL_CPU, layout.n * row_bytes);
  dequantize(layout, packed,
             {values.data(), BITMILL_F32, BITMILL_CPU, out.rows, out.cols, has_gaps ? out.cols : out.row_stride,
              out.col_stride});
  const size_t run_bytes = has_gaps ? row_bytes : values.size();
  for (size_t run = 0; run * run_bytes < values.size(); ++run) {
    float* to = static_cast<float*>(out.data) + run * out.row_stride;
    transfers.copy(out.device, to, values.data() + run * run_bytes, run_bytes);
  }
}

void dequantize_from(const bitmill_weight& weight, const bitmill_matrix& out, void* stream) {
  check_dtype(out, "out", {BITMILL_F32});
  check_shape(out, "out", weight.layout.n, weight.layout.k, "which is [N, K]");
  check_writable(out, "out");
  const bitmill_matrix bytes = weight.bytes();
  if (overlap(out, bytes)) reject("out overlaps the weight's own memory; pass a separate matrix");
  Transfers transfers(weight.device, stream);
  const auto* packed = static_cast<const std::byte*>(transfers.on_host(&bytes, "weight")->data);
  if (out.device == BITMILL_CPU) {
    dequantize(weight.layout, packed, out);
  } else {
    dequantize_to_gpu(weight.layout, packed, out, transfers);
  }
}

}  // namespace
}  // namespace bitmill::api

namespace api = bitmill::api;
using bitmill::checked_matrix;

bitmill_status bitmill_weight_quantize(bitmill_weight* weight, const bitmill_matrix* dense, void* stream) {
  return api::guarded([&] {
    bitmill_weight& target = api::required(weight, "weight");
    api::quantize_into(target, checked_matrix(dense, "dense"), stream);
  });
}

bitmill_status bitmill_weight_pack(bitmill_weight* weight, const bitmill_codes* codes, void* stream) {
  return api::guarded([&] {
    bitmill_weight& target = api::required(weight, "weight");
    api::pack_into(target, api::read_sized(codes, "codes"), stream);
  });
}

bitmill_status bitmill_weight_copy(bitmill_weight* weight, const bitmill_weight* source, void* stream) {
  return api::guarded([&] {
    bitmill_weight& target = api::required(weight, "weight");
    api::copy_into(target, api::filled_weight(source, "source"), stream);
  });
}

bitmill_status bitmill_weight_dequantize(const bitmill_weight* weight, const bitmill_matrix* out, void* stream) {
  return api::guarded([&] {
    const bitmill_weight& source = api::filled_weight(weight, "weight");
    api::dequantize_from(source, checked_matrix(out, "out"), stream);
  });
}
