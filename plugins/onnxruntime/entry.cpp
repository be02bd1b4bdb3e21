// All that the plug-in exports.
#include <bitmill/ort.h>

#include <atomic>
#include <span>
#include <string>

#include "provider.hpp"
#include "rewrite.hpp"

struct bitmill_ort_model : bitmill::ort::Rewrite {
  using Rewrite::Rewrite;
};

namespace bitmill::ort {
namespace {

std::atomic<bool> has_api = false;
thread_local std::string last_error;

// An onnxruntime that is too old has no table of this version.
OrtStatus* take_api(const OrtApiBase* base) {
  const OrtApi* api = base->GetApi(ORT_API_VERSION);
  if (api == nullptr) {
    return base->GetApi(1)->CreateStatus(ORT_FAIL, text("bitmill needs onnxruntime 1.", ORT_API_VERSION,
                                                        " or later, and this is ", base->GetVersionString())
                                                       .c_str());
  }
  if (!has_api) Ort::InitApi(api);
  has_api = true;
  return nullptr;
}

OrtStatus* list_devices(OrtEpFactory* factory, const OrtHardwareDevice* const* devices, size_t count,
                        OrtEpDevice** taken, size_t room, size_t* taken_count) noexcept {
  *taken_count = 0;
  for (const OrtHardwareDevice* device : std::span(devices, count)) {
    if (room == 0 || Ort::ConstHardwareDevice(device).Type() != OrtHardwareDeviceType_CPU) continue;
    OrtStatus* status = Ort::GetEpApi().CreateEpDevice(factory, device, nullptr, nullptr, taken);
    *taken_count = status == nullptr ? 1 : 0;
    return status;
  }
  return nullptr;
}

OrtEpFactory make_factory() {
  OrtEpFactory factory{};
  factory.ort_version_supported = ORT_API_VERSION;
  factory.GetName = [](const OrtEpFactory*) noexcept { return BITMILL_ORT_PROVIDER; };
  factory.GetVendor = [](const OrtEpFactory*) noexcept { return "bitmill"; };
  factory.GetVendorId = [](const OrtEpFactory*) noexcept { return uint32_t{0}; };
  factory.GetVersion = [](const OrtEpFactory*) noexcept { return bitmill_version(); };
  factory.GetSupportedDevices = list_devices;
  factory.CreateEp = [](OrtEpFactory*, const OrtHardwareDevice* const*, const OrtKeyValuePairs* const*, size_t,
                        const OrtSessionOptions*, const OrtLogger* logger, OrtEp** provider) noexcept {
    return guarded([&] { *provider = std::make_unique<Provider>(logger, Rewrite::current()).release(); });
  };
  factory.ReleaseEp = [](OrtEpFactory*, OrtEp* provider) noexcept { delete static_cast<Provider*>(provider); };
  // Its tensors are the CPU provider's, so it has no memory, copies or streams of its own.
  factory.CreateDataTransfer = [](OrtEpFactory*, OrtDataTransferImpl** transfer) noexcept -> OrtStatus* {
    *transfer = nullptr;
    return nullptr;
  };
  factory.IsStreamAware = [](const OrtEpFactory*) noexcept { return false; };
  return factory;
}

}  // namespace
}  // namespace bitmill::ort

using namespace bitmill::ort;

extern "C" {

BITMILL_API OrtStatus* CreateEpFactories(const char* /*name*/, const OrtApiBase* base, const OrtLogger* /*logger*/,
                                         OrtEpFactory** factories, size_t room, size_t* count) {
  if (OrtStatus* status = take_api(base)) return status;
  static OrtEpFactory factory = make_factory();
  *count = room > 0 ? 1 : 0;
  if (room > 0) factories[0] = &factory;
  return nullptr;
}

BITMILL_API OrtStatus* ReleaseEpFactory(OrtEpFactory* /*factory*/) { return nullptr; }

BITMILL_API OrtStatus* RegisterCustomOps(OrtSessionOptions* options, const OrtApiBase* base) {
  if (OrtStatus* status = take_api(base)) return status;
  return guarded([&] { register_operators(options); });
}

}  // extern "C"

bitmill_ort_model* bitmill_ort_rewrite(const bitmill_ort_source* source) {
  try {
    if (source == nullptr || source->size != sizeof(*source))
      refuse("source is NULL or has the wrong size; zero it, and set its size to its sizeof");
    if ((source->path == nullptr) == (source->bytes == nullptr))
      refuse("source needs either a path or bytes; pass one");
    if (source->device != static_cast<int32_t>(source->device))
      refuse("device is ", source->device, "; pass a CUDA ordinal");
    if (!has_api) refuse(bitmill::ort::kNotRegistered);
    return new bitmill_ort_model(*source);
  } catch (const std::exception& error) {
    last_error = error.what();
    return nullptr;
  }
}

const char* bitmill_ort_last_error(void) { return last_error.c_str(); }

const void* bitmill_ort_model_bytes(const bitmill_ort_model* model, size_t* count) {
  if (count != nullptr) *count = model != nullptr ? model->bytes().size() : 0;
  return model != nullptr ? model->bytes().data() : nullptr;
}

void bitmill_ort_model_destroy(bitmill_ort_model* model) { delete model; }
