// Making, describing and destroying weights.
#include "abi/weight.hpp"

#include <cstdint>
#include <memory>

#include "abi/boundary.hpp"
#include "cuda/gpu.hpp"
#include "families/table.hpp"
#include "format/scales.hpp"
#include "select/settings.hpp"

namespace bitmill::api {
namespace {

constexpr size_t kBufferAlignment = 16;

void check_buffer(const void* buffer, size_t bytes, int device, size_t needed) {
  if (bytes < needed) {
    reject("buffer_bytes is ", bytes, " but the weight needs ", needed, "; size the buffer with bitmill_weight_bytes");
  }
  if (reinterpret_cast<uintptr_t>(buffer) % kBufferAlignment != 0) {
    reject("buffer is at ", buffer, "; it must be aligned to ", kBufferAlignment, " bytes");
  }
  if (device != BITMILL_CPU) gpu::check_pointer(device, buffer, "buffer");
}

// Every kernel that a product with this weight may launch, so that no call has to load one.
void prepare_kernels(const Layout& layout, int device) {
  using kernels::Activations;
  const int decoder = kernels::decoder_index(layout);
  const auto prepare = [device, has_warpgroups = gpu::describe(device).has_warpgroups](int kernel) {
    if (kernels::has_kernel(kernel, has_warpgroups)) gpu::prepare(device, kernel);
  };
  for (const Activations activations : {Activations::f16, Activations::bf16}) {
    for (int shape = 0; shape < std::ssize(kernels::kWarpShapes); ++shape) {
      const int kernel = kernels::stream_kernel_index(decoder, shape, activations);
      prepare(kernel);
      if (kernels::is_fusable(kernel)) prepare(kernels::fused_index(kernel));
    }
    prepare(kernels::sum_parts_index(activations));
    prepare(kernels::normalize_index(activations));
    prepare(kernels::finish_index(activations));
    for (int shape = 0; shape < std::ssize(kernels::kTileShapes); ++shape) {
      prepare(kernels::tile_kernel_index(decoder, shape, activations));
    }
    for (int shape = 0; shape < std::ssize(kernels::kInvariantShapes); ++shape) {
      prepare(kernels::invariant_kernel_index(decoder, shape, activations));
    }
  }
  prepare(kernels::kDequantizeKernel);
  if (layout.format.codes != Codes::e4m3) return;
  for (int line = kernels::kQuantizeF16Line; line < kernels::kW8a8Kernels; ++line) {
    if (line < kernels::kFirstScaledTileLine || kernels::scaled_tile_at(line).packed)
      prepare(kernels::kFirstW8a8Kernel + line);
  }
}

bitmill_weight_info info_of(const bitmill_weight& weight) {
  const Layout& layout = weight.layout;
  return {.size = sizeof(bitmill_weight_info),
          .format = weight.format_name.c_str(),
          .n = layout.n,
          .k = weight.k(),
          .scale_dtype = scale_dtype(layout.format.scales),
          .zero_dtype = zero_dtype(layout.format),
          .device = weight.device,
          .data = weight.data,
          .bytes = weight.size(),
          .gathered_k = weight.gathered_k()};
}

}  // namespace

std::unique_ptr<bitmill_weight> create_weight(const Storage& storage, int device, void* buffer, size_t buffer_bytes) {
  const Layout& layout = storage.layout;
  check_device(device, "device");
  auto weight = std::make_unique<bitmill_weight>();
  static_cast<Storage&>(*weight) = storage;
  weight->format_name = format_name(layout.format);
  weight->device = device;
  if (buffer == nullptr) {
    weight->owned = Buffer(device, storage.size());
    weight->data = weight->owned.data();
  } else {
    check_buffer(buffer, buffer_bytes, device, storage.size());
    weight->data = static_cast<std::byte*>(buffer);
  }
  if (device == BITMILL_CPU) return weight;
  prepare_kernels(layout, device);
  if (storage.gathers()) gpu::prepare(device, kernels::kGatherKernel);
  select::prepare();
  return weight;
}

Storage read_spec(const bitmill_weight_spec* spec, const char* name) {
  const auto fields = read_sized(spec, name);
  if (fields.format == nullptr) reject(name, "->format is NULL; name a format, such as \"int4-g128\"");
  return make_storage(parse_format(fields.format, fields.scale_dtype, fields.zero_dtype), fields.n, fields.k,
                      fields.gathered_k);
}

std::string describe(const Storage& storage) {
  const Format& format = storage.layout.format;
  const std::string zeros = format.zeros == Zeros::none ? "" : text(" and ", dtype_name(zero_dtype(format)), " zeros");
  return text(format_name(format), " [", storage.layout.n, ", ", storage.k(), "] with ",
              dtype_name(scale_dtype(format.scales)), " scales", zeros,
              storage.gathers() ? text(", gathered to ", storage.gathered_k(), " columns") : "");
}

bitmill_found_spec found_spec(const Storage& storage) {
  const Format& format = storage.layout.format;
  bitmill_found_spec found{};
  write_text(found.format, format_name(format));
  found.n = storage.layout.n;
  found.k = storage.k();
  found.scale_dtype = scale_dtype(format.scales);
  found.zero_dtype = zero_dtype(format);
  found.gathered_k = storage.gathered_k();
  return found;
}

void check_found(const bitmill_weight& weight, const Storage& found, const char* source) {
  if (found == weight) return;
  reject(source, " hold ", describe(found), " but weight is ", describe(weight),
         "; create it from the spec that bitmill_", source, "_find_spec gives");
}

const bitmill_weight& filled_weight(const bitmill_weight* weight, const char* name) {
  if (!required(weight, name).filled) {
    reject(name,
           " has no values yet; fill it with bitmill_weight_quantize, bitmill_weight_pack or bitmill_weight_copy");
  }
  return *weight;
}

}  // namespace bitmill::api

namespace api = bitmill::api;

bitmill_status bitmill_weight_bytes(const bitmill_weight_spec* spec, size_t* bytes) {
  return api::guarded([&] { api::required(bytes, "bytes") = api::read_spec(spec, "spec").size(); });
}

bitmill_status bitmill_weight_create(const bitmill_weight_spec* spec, int32_t device, void* buffer, size_t buffer_bytes,
                                     bitmill_weight** weight) {
  return api::guarded([&] {
    api::required(weight, "weight") = nullptr;
    *weight = api::create_weight(api::read_spec(spec, "spec"), device, buffer, buffer_bytes).release();
  });
}

bitmill_status bitmill_weight_attach(const bitmill_weight_spec* spec, int32_t device, void* buffer, size_t buffer_bytes,
                                     bitmill_weight** weight) {
  return api::guarded([&] {
    api::required(weight, "weight") = nullptr;
    if (buffer == nullptr) bitmill::reject("buffer is NULL; pass the address of a weight's packed bytes");
    *weight = api::create_weight(api::read_spec(spec, "spec"), device, buffer, buffer_bytes).release();
    (*weight)->filled = true;
  });
}

int32_t bitmill_packing_version() { return bitmill::kPackingVersion; }

void bitmill_weight_destroy(bitmill_weight* weight) { delete weight; }

bitmill_status bitmill_weight_get_info(const bitmill_weight* weight, bitmill_weight_info* info) {
  return api::guarded([&] {
    const bitmill_weight_info facts = api::info_of(api::required(weight, "weight"));
    api::write_sized(info, api::checked_size(info, "info"), facts);
  });
}
