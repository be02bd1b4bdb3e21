// Filling weights and reading them back.
#include <cstddef>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "ops/filling.hpp"
#include "ops/transfers.hpp"

using namespace bitmill;
using ops::Transfers;

namespace {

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
    auto* to = element<float>(out, static_cast<int64_t>(run), 0);
    transfers.copy(out.device, to, values.data() + run * run_bytes, run_bytes);
  }
}

}  // namespace

bitmill_status bitmill_weight_quantize(bitmill_weight* weight, const bitmill_matrix* dense, void* stream) {
  return abi::guarded([&] {
    if (abi::required(weight, "weight").gathers()) {
      reject("the weight is gathered, and dense values have no order of columns for it; quantize into a new weight");
    }
    check_dtype(checked_matrix(dense, "dense"), "dense", {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
    check_shape(*dense, "dense", weight->layout.n, weight->k(), "which is [N, K]");
    Transfers transfers(weight->device, stream);
    fill(*weight, dense->device, transfers, [&](ops::Site& site) {
      const bitmill_matrix& values = *site.bring(dense, "dense");
      quantize(site.packer(), weight->layout, values, site.target());
    });
  });
}

bitmill_status bitmill_weight_pack(bitmill_weight* weight, const bitmill_codes* codes, void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    bitmill_codes parts = abi::read_sized(codes, "codes");
    check_codes(target, parts);
    Transfers transfers(target.device, stream);
    parts.columns = transfers.on_host(parts.columns, "columns");
    fill(target, parts.codes->device, transfers, [&](ops::Site& site) {
      bitmill_codes there = parts;
      there.codes = site.bring(parts.codes, "codes");
      there.scales = site.bring(parts.scales, "scales");
      there.zeros = site.bring(parts.zeros, "zeros");
      there.global_scale = site.bring(parts.global_scale, "global_scale");
      there.global_divisor = site.bring(parts.global_divisor, "global_divisor");
      pack(site.packer(), target, there, site.target());
    });
  });
}

bitmill_status bitmill_weight_copy(bitmill_weight* weight, const bitmill_weight* source, void* stream) {
  return abi::guarded([&] {
    const bitmill_matrix to = abi::required(weight, "weight").bytes(),
                         from = abi::filled_weight(source, "source").bytes();
    if (*source != *weight) {
      reject("source is ", ops::describe(*source), " but weight is ", ops::describe(*weight),
             "; create both from the same spec");
    }
    Transfers transfers(to.device, stream);
    // A GPU's copies must not overlap.
    const Buffer apart(to.device, overlap(from, to) ? from.cols : 0);
    if (apart.size() != 0) transfers.copy(to.device, apart.data(), from.data, apart.size());
    const void* bytes = apart.size() != 0 ? apart.data() : from.data;
    transfers.copy(to.device == BITMILL_CPU ? from.device : to.device, to.data, bytes, from.cols);
    weight->filled = true;
  });
}

bitmill_status bitmill_weight_dequantize(const bitmill_weight* weight, const bitmill_matrix* out, void* stream) {
  return abi::guarded([&] {
    const bitmill_weight& source = abi::filled_weight(weight, "weight");
    check_dtype(checked_matrix(out, "out"), "out", {BITMILL_F32});
    check_shape(*out, "out", source.layout.n, source.k(), "which is [N, K]");
    check_writable(*out, "out");
    if (overlap(*out, source.bytes())) reject("out overlaps the weight's own memory; pass a separate matrix");
    Transfers transfers(source.device, stream);
    const std::byte* packed = transfers.on_host(source);
    if (out->device == BITMILL_CPU) return dequantize(source, packed, *out);
    dequantize_to_gpu(source, packed, *out, transfers);
  });
}

bitmill_status bitmill_weight_unpack(const bitmill_weight* weight, const bitmill_codes* out, void* stream) {
  return abi::guarded([&] {
    const bitmill_weight& source = abi::filled_weight(weight, "weight");
    const bitmill_codes parts = abi::read_sized(out, "out");
    check_unpacked(source, parts);
    for (const auto* part :
         {parts.codes, parts.scales, parts.zeros, parts.global_scale, parts.global_divisor, parts.columns}) {
      if (part == nullptr || !overlap(*part, source.bytes())) continue;
      reject("a matrix of out overlaps the weight's own memory; pass separate ones");
    }
    Transfers transfers(source.device, stream);
    unpack(source, transfers.on_host(source), parts);
  });
}
