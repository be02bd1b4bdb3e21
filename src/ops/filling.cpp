#include "ops/filling.hpp"

#include "cuda/gpu.hpp"
#include "format/packing/packer.hpp"
#include "ops/gpu_packer.hpp"

namespace bitmill::ops {
namespace {

void run_conversion(int device, Weight* weight, Transfers& transfers, const Conversion& convert) {
  if (device != BITMILL_CPU) {
    try {
      GpuPacker packer(device, transfers.stream());
      Site site(device, packer, transfers, weight);
      convert(site);
      packer.settle();
      return site.deliver();
    } catch (const GpuPacker::BadValue&) {
      // The host finds it again, and names it.
    }
  }
  const auto packer = packing::host_packer();
  Site site(BITMILL_CPU, *packer, transfers, weight);
  convert(site);
  site.deliver();
}

}  // namespace

const bitmill_matrix* Site::bring(const bitmill_matrix* matrix, const char* name) {
  if (matrix == nullptr || device_ == BITMILL_CPU) return transfers_.on_host(matrix, name);
  if (matrix->device == device_) {
    gpu::check_pointer(device_, matrix->data, name);
    source_overlaps_ |= weight_ != nullptr && overlap(*matrix, weight_->bytes());
    return matrix;
  }
  bitmill_matrix& copy = copies_.emplace_back(*transfers_.on_host(matrix, name));
  std::byte* room = packer_.room(span_bytes(copy));
  packer_.copy_from_host(room, {static_cast<const std::byte*>(copy.data), span_bytes(copy)});
  copy.data = room;
  copy.device = device_;
  return &copy;
}

const std::byte* Site::bring(const Weight& weight) {
  const bitmill_matrix bytes = weight.bytes();
  return static_cast<const std::byte*>(bring(&bytes, "weight")->data);
}

std::byte* Site::target() {
  // A GPU checks every value before it writes one, and the host does both at once.
  if (device_ != BITMILL_CPU && !source_overlaps_) return weight_->data;
  staging_ = Buffer(device_, weight_->size());
  return staging_.data();
}

void Site::deliver() {
  if (staging_.size() != 0) transfers_.copy(weight_->device, weight_->data, staging_.data(), staging_.size());
}

void fill(Weight& weight, int source_device, Transfers& transfers, const Conversion& convert) {
  run_conversion(source_device == weight.device ? weight.device : BITMILL_CPU, &weight, transfers, convert);
  weight.filled = true;
}

void inspect(int device, Transfers& transfers, const Conversion& check) {
  run_conversion(device, nullptr, transfers, check);
}

}  // namespace bitmill::ops
