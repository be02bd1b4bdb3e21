// Runs a model of one float input on the CPU, with bitmill's plug-in. It feeds one row of ones, and prints the output.
#include <bitmill/ort.h>
#include <onnxruntime_cxx_api.h>

#include <cstdlib>
#include <iostream>
#include <string_view>
#include <vector>

namespace {

Ort::Session open_with_bitmill(Ort::Env& env, const char* plugin, const char* model) {
  env.RegisterExecutionProviderLibrary(BITMILL_ORT_PROVIDER, plugin);
  Ort::SessionOptions options;
  for (const Ort::ConstEpDevice& device : env.GetEpDevices()) {
    if (std::string_view(device.EpName()) != BITMILL_ORT_PROVIDER) continue;
    options.AppendExecutionProvider_V2(env, {device}, Ort::KeyValuePairs());
  }
  return {env, model, options};
}

void run(Ort::Session& session) {
  const std::vector<int64_t> shape = {1, session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape().at(1)};
  std::vector<float> ones(shape[1], 1);
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
  Ort::IoBinding binding(session);
  binding.BindInput(session.GetInputNames().at(0).c_str(),
                    Ort::Value::CreateTensor(memory, ones.data(), ones.size(), shape.data(), shape.size()));
  binding.BindOutput(session.GetOutputNames().at(0).c_str(), memory);
  session.Run(Ort::RunOptions(), binding);
  const std::vector<Ort::Value> outputs = binding.GetOutputValues();
  const size_t count = outputs.at(0).GetTensorTypeAndShapeInfo().GetElementCount();
  for (size_t i = 0; i < count; ++i) std::cout << outputs[0].GetTensorData<float>()[i] << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: example libbitmill_ort.so model.onnx\n";
    return EXIT_FAILURE;
  }
  Ort::Env env;
  Ort::Session session = open_with_bitmill(env, argv[1], argv[2]);
  run(session);
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return EXIT_FAILURE;
}
