// Making, describing and destroying weights.

#include <cstdint>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "format/scales.hpp"

namespace bitmill::abi {

Storage read_spec(const bitmill_weight_spec* spec, const char* name) {
  const auto fields = read_sized(spec, name);
  if (fields.format == nullptr) reject(name, "->format is NULL; name a format, such as \"int4-g128\"");
  return make_storage(parse_format(fields.format, fields.scale_dtype, fields.zero_dtype), fields.n, fields.k,
                      fields.gathered_k);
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
  reject(source, " hold ", ops::describe(found), " but weight is ", ops::describe(weight),
         "; create it from the spec that bitmill_", source, "_find_spec gives");
}

const bitmill_weight& filled_weight(const bitmill_weight* weight, const char* name) {
  if (!required(weight, name).filled) {
    reject(name,
           " has no values yet; fill it with bitmill_weight_quantize, bitmill_weight_pack or bitmill_weight_copy");
  }
  return *weight;
}

}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_weight_bytes(const bitmill_weight_spec* spec, size_t* bytes) {
  return abi::guarded([&] { abi::required(bytes, "bytes") = abi::read_spec(spec, "spec").size(); });
}

bitmill_status bitmill_weight_create(const bitmill_weight_spec* spec, int32_t device, void* buffer, size_t buffer_bytes,
                                     bitmill_weight** weight) {
  return abi::guarded([&] {
    abi::required(weight, "weight") = nullptr;
    *weight = new bitmill_weight(abi::read_spec(spec, "spec"), device, buffer, buffer_bytes);
  });
}

bitmill_status bitmill_weight_attach(const bitmill_weight_spec* spec, int32_t device, void* buffer, size_t buffer_bytes,
                                     bitmill_weight** weight) {
  return abi::guarded([&] {
    abi::required(weight, "weight") = nullptr;
    if (buffer == nullptr) bitmill::reject("buffer is NULL; pass the address of a weight's packed bytes");
    *weight = new bitmill_weight(abi::read_spec(spec, "spec"), device, buffer, buffer_bytes);
    (*weight)->filled = true;
  });
}

int32_t bitmill_packing_version() { return bitmill::kPackingVersion; }

void bitmill_weight_destroy(bitmill_weight* weight) { delete weight; }

bitmill_status bitmill_weight_get_info(const bitmill_weight* weight, bitmill_weight_info* info) {
  return abi::guarded([&] {
    const bitmill_weight& known = abi::required(weight, "weight");
    const bitmill_weight_info facts{.size = sizeof(bitmill_weight_info),
                                    .format = known.format_name.c_str(),
                                    .n = known.layout.n,
                                    .k = known.k(),
                                    .scale_dtype = scale_dtype(known.layout.format.scales),
                                    .zero_dtype = zero_dtype(known.layout.format),
                                    .device = known.device,
                                    .data = known.data,
                                    .bytes = known.size(),
                                    .gathered_k = known.gathered_k()};
    abi::write_sized(info, abi::checked_size(info, "info"), facts);
  });
}
