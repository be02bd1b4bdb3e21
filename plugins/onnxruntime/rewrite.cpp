#include "rewrite.hpp"

#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <random>

namespace bitmill::ort {
namespace {

constexpr const char *kDomain = "bitmill", *kTicket = "ticket";

// Where operations wait for their sessions. Tickets are random, so that another process's match none.
class Lockers {
 public:
  static Lockers& all() {
    static auto& lockers = *new Lockers;  // never destroyed: a model may outlive it otherwise
    return lockers;
  }

  int64_t put(const std::shared_ptr<const Operation>& operation) {
    const std::lock_guard lock(mutex_);
    const int64_t ticket = std::uniform_int_distribution<int64_t>()(random_);
    operations_.emplace(ticket, operation);
    return ticket;
  }

  std::shared_ptr<const Operation> get(int64_t ticket) {
    const std::lock_guard lock(mutex_);
    const auto found = operations_.find(ticket);
    if (found == operations_.end())
      refuse("a rewritten model works only in its own process, until it is destroyed; load the original again");
    return found->second;
  }

  void clear(const std::vector<int64_t>& tickets) {
    const std::lock_guard lock(mutex_);
    for (const int64_t ticket : tickets) operations_.erase(ticket);
  }

 private:
  std::mutex mutex_;
  std::random_device random_;
  std::map<int64_t, std::shared_ptr<const Operation>> operations_;
};

std::string custom_name(std::string_view name) { return text("Bitmill", name); }

struct CustomKernel {
  std::shared_ptr<const Operation> operation;

  OrtStatus* ComputeV2(OrtKernelContext* context) const {
    static constexpr std::array<size_t, 2> kInOrder = {0, 1};
    return operation->compute(context, kInOrder);
  }
};

// Its inputs and its output have any one type.
struct CustomOperator : Ort::CustomOpBase<CustomOperator, CustomKernel, true> {
  CustomOperator(std::string_view original, bool on_cuda) : name(custom_name(original)), on_cuda(on_cuda) {}

  OrtStatus* CreateKernelV2(const OrtApi& /*api*/, const OrtKernelInfo* info, void** kernel) const {
    return guarded([&] {
      const auto operation = Lockers::all().get(Ort::ConstKernelInfo(info).GetAttribute<int64_t>(kTicket));
      if (on_cuda == (operation->device() == BITMILL_CPU)) {
        refuse("the model was rewritten for ", on_cuda ? "the CPU" : "CUDA", ", and the session gives its nodes to ",
               GetExecutionProviderType());
      }
      *kernel = new CustomKernel{operation};
    });
  }

  [[nodiscard]] const char* GetName() const { return name.c_str(); }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base class looks for it by its name
  [[nodiscard]] const char* GetExecutionProviderType() const {
    return on_cuda ? "CUDAExecutionProvider" : "CPUExecutionProvider";
  }
  static size_t GetInputTypeCount() { return 1; }
  static size_t GetOutputTypeCount() { return 1; }
  static ONNXTensorElementDataType GetInputType(size_t /*index*/) { return ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED; }
  static ONNXTensorElementDataType GetOutputType(size_t /*index*/) { return ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED; }
  static OrtCustomOpInputOutputCharacteristic GetInputCharacteristic(size_t /*index*/) { return INPUT_OUTPUT_VARIADIC; }

  std::string name;
  bool on_cuda;
};

// A model from bytes has one folder, out of which onnxruntime follows no link. So data is named where it really lies,
// from the model's real folder. Any that lies elsewhere goes into the model.
std::filesystem::path real_location(const char* model, const std::filesystem::path& location) {
  namespace fs = std::filesystem;
  if (model == nullptr) return location;
  const fs::path real = fs::relative(fs::absolute(model).parent_path() / location, fs::canonical(model).parent_path());
  return real.empty() || *real.begin() == ".." ? fs::path() : real;
}

OrtStatus* keep_location(void* source, const char* /*name*/, const OrtValue* /*value*/,
                         const OrtExternalInitializerInfo* given, OrtExternalInitializerInfo** kept) noexcept {
  return guarded([&] {
    *kept = nullptr;
    if (given == nullptr) return;
    const Ort::ConstExternalInitializerInfo info(given);
    const auto location = real_location(static_cast<bitmill_ort_source*>(source)->path, info.GetFilePath());
    if (location.empty()) return;
    *kept = Ort::ExternalInitializerInfo(location.c_str(), info.GetFileOffset(), info.GetByteSize()).release();
  });
}

Ort::ConstEpDevice own_device(const Ort::Env& env) {
  for (const Ort::ConstEpDevice& device : env.GetEpDevices()) {
    if (std::string_view(device.EpName()) == BITMILL_ORT_PROVIDER) return device;
  }
  refuse(kNotRegistered);
}

}  // namespace

void register_operators(OrtSessionOptions* options) {
  // Sessions point into both for as long as they live.
  static auto& operators = *new std::deque<CustomOperator>;
  static const Ort::CustomOpDomain& domain = *[] {
    auto* made = new Ort::CustomOpDomain(kDomain);
    for (const Operator& known : kOperators) {
      for (const bool on_cuda : {true, false}) made->Add(&operators.emplace_back(known.name, on_cuda));
    }
    return made;
  }();
  // The same options may serve several models, and a domain may be added only once.
  constexpr const char* kMark = "bitmill.has_operators";
  Ort::UnownedSessionOptions known(options);
  if (!known.HasConfigEntry(kMark)) known.Add(domain).AddConfigEntry(kMark, "1");
}

Rewrite*& Rewrite::current() {
  thread_local Rewrite* rewrite = nullptr;
  return rewrite;
}

Rewrite::Rewrite(const bitmill_ort_source& source) : device_(static_cast<int32_t>(source.device)) {
  current() = this;
  try {
    compile(source);
  } catch (...) {
    current() = nullptr;
    Lockers::all().clear(tickets_);
    throw;
  }
  current() = nullptr;
}

Rewrite::~Rewrite() { Lockers::all().clear(tickets_); }

void Rewrite::compile(bitmill_ort_source source) {
  if (device_ != BITMILL_CPU) device_info(device_);  // it says why a GPU cannot be used
  Ort::Env env;
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).AppendExecutionProvider_V2(env, {own_device(env)}, Ort::KeyValuePairs());
  register_operators(options);
  if (source.folder != nullptr)
    options.AddConfigEntry("session.model_external_initializers_file_folder_path", source.folder);
  Ort::ModelCompilationOptions steps(env, options);
  source.path != nullptr ? steps.SetInputModelPath(source.path)
                         : steps.SetInputModelFromBuffer(source.bytes, source.byte_count);
  steps.SetGraphOptimizationLevel(ORT_DISABLE_ALL)
      .SetEpContextEmbedMode(true)
      .SetOutputModelGetInitializerLocationFunc(keep_location, &source);
  steps.SetOutputModelWriteFunc(
      [](void* bytes, const void* more, size_t count) {
        return guarded([&] { static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), count); });
      },
      &bytes_);
  Ort::ThrowOnError(Ort::CompileModel(env, steps));
}

Ort::Node Rewrite::replace(Ort::ConstNode node, Ort::ConstNode fused, const std::vector<std::string>& inputs,
                           const std::shared_ptr<const Operation>& operation) {
  const int64_t ticket = tickets_.emplace_back(Lockers::all().put(operation));
  std::vector<Ort::OpAttr> attributes;
  attributes.emplace_back(kTicket, &ticket, 1, ORT_OP_ATTR_INT);
  return {custom_name(node.GetOperatorType()), kDomain,   fused.GetName(), inputs,
          {node.GetOutputs().at(0).GetName()}, attributes};
}

}  // namespace bitmill::ort
