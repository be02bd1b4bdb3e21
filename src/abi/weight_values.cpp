// Filling weights and reading them back.
#include <cstddef>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "ops/transfers.hpp"

namespace bitmill::abi {
namespace {

using ops::Transfers;

void quantize_into(bitmill_weight& weight, const bitmill_matrix& dense, void* stream) {
  if (weight.gathers()) {
    reject("the weight is gathered, and dense values have no order of columns for it; quantize into a new weight");
  }
  check_dense(weight.layout, dense);
  Transfers transfers(weight.device, stream);
  const bitmill_matrix& values = *transfers.on_host(&dense, "dense");
  fill(weight, transfers, [&](std::byte* packed) { quantize(weight.layout, values, packed); });
}

void pack_into(bitmill_weight& weight, bitmill_codes parts, void* stream) {
  check_codes(weight, parts);
  Transfers transfers(weight.device, stream);
  parts.codes = transfers.on_host(parts.codes, "codes");
  parts.scales = transfers.on_host(parts.scales, "scales");
  parts.zeros = transfers.on_host(parts.zeros, "zeros");
  parts.global_scale = transfers.on_host(parts.global_scale, "global_scale");
  parts.global_divisor = transfers.on_host(parts.global_divisor, "global_divisor");
  parts.columns = transfers.on_host(parts.columns, "columns");
  fill(weight, transfers, [&](std::byte* packed) { pack(weight, parts, packed); });
}

void copy_into(bitmill_weight& weight, const bitmill_weight& source, void* stream) {
  if (source != weight) {
    reject("source is ", ops::describe(source), " but weight is ", ops::describe(weight),
           "; create both from the same spec");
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
void dequantize_to_gpu(const Storage& storage, const std::byte* packed, const bitmill_matrix& out,
                       Transfers& transfers) {
  const size_t row_bytes = out.cols * sizeof(float);
  const bool has_gaps = span_bytes(out) != out.rows * row_bytes;
  if (has_gaps && out.col_stride != 1) {
    const bitmill_matrix& host = *transfers.on_host(&out, "out");
    dequantize(storage, packed, host);
    transfers.copy(out.device, out.data, host.data, span_bytes(out));
    return;
  }
  gpu::check_pointer(out.device, out.data, "out");
  const Buffer values(BITMILL_CPU, out.rows * row_bytes);
  dequantize(storage, packed,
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
  check_shape(out, "out", weight.layout.n, weight.k(), "which is [N, K]");
  check_writable(out, "out");
  if (overlap(out, weight.bytes())) reject("out overlaps the weight's own memory; pass a separate matrix");
  Transfers transfers(weight.device, stream);
  const std::byte* packed = transfers.on_host(weight);
  if (out.device == BITMILL_CPU) {
    dequantize(weight, packed, out);
  } else {
    dequantize_to_gpu(weight, packed, out, transfers);
  }
}

void unpack_from(const bitmill_weight& weight, const bitmill_codes& out, void* stream) {
  check_unpacked(weight, out);
  for (const bitmill_matrix* part :
       {out.codes, out.scales, out.zeros, out.global_scale, out.global_divisor, out.columns}) {
    if (part == nullptr || !overlap(*part, weight.bytes())) continue;
    reject("a matrix of out overlaps the weight's own memory; pass separate ones");
  }
  Transfers transfers(weight.device, stream);
  unpack(weight, transfers.on_host(weight), out);
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_weight_quantize(bitmill_weight* weight, const bitmill_matrix* dense, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    abi::quantize_into(target, checked_matrix(dense, "dense"), stream);
  });
}

bitmill_status bitmill_weight_pack(bitmill_weight* weight, const bitmill_codes* codes, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    abi::pack_into(target, abi::read_sized(codes, "codes"), stream);
  });
}

bitmill_status bitmill_weight_copy(bitmill_weight* weight, const bitmill_weight* source, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    abi::copy_into(target, abi::filled_weight(source, "source"), stream);
  });
}

bitmill_status bitmill_weight_dequantize(const bitmill_weight* weight, const bitmill_matrix* out, void* stream) {
  return abi::guarded([&] {
    const bitmill_weight& source = abi::filled_weight(weight, "weight");
    abi::dequantize_from(source, checked_matrix(out, "out"), stream);
  });
}

bitmill_status bitmill_weight_unpack(const bitmill_weight* weight, const bitmill_codes* out, void* stream) {
  return abi::guarded([&] {
    const bitmill_weight& source = abi::filled_weight(weight, "weight");
    abi::unpack_from(source, abi::read_sized(out, "out"), stream);
  });
}
