#include "provider.hpp"

#include <bitmill/ort.h>

#include <algorithm>
#include <span>
#include <utility>

#include "rewrite.hpp"

namespace bitmill::ort {

Provider::Provider(const OrtLogger* logger, Rewrite* rewrite) : OrtEp{}, logger_(logger), rewrite_(rewrite) {
  ort_version_supported = ORT_API_VERSION;
  GetName = [](const OrtEp*) noexcept { return BITMILL_ORT_PROVIDER; };
  GetCapability = [](OrtEp* self, const OrtGraph* graph, OrtEpGraphSupportInfo* claims) noexcept {
    return guarded([&] { static_cast<Provider*>(self)->claim(Ort::ConstGraph(graph), claims); });
  };
  Compile = [](OrtEp* self, const OrtGraph** graphs, const OrtNode** fused, size_t count, OrtNodeComputeInfo** infos,
               OrtNode** replacements) noexcept {
    return guarded([&] {
      Provider& provider = *static_cast<Provider*>(self);
      for (size_t i = 0; i < count; ++i) {
        const Ort::ConstNode node = Ort::ConstGraph(graphs[i]).GetNodes().at(0);
        std::unique_ptr<Taken> taken = provider.compile(node, Ort::ConstNode(fused[i]));
        if (provider.rewrite_ != nullptr) {
          replacements[i] =
              provider.rewrite_->replace(node, Ort::ConstNode(fused[i]), taken->inputs, taken->operation).release();
        }
        infos[i] = taken.release();
      }
    });
  };
  ReleaseNodeComputeInfos = [](OrtEp*, OrtNodeComputeInfo** infos, size_t count) noexcept {
    for (OrtNodeComputeInfo* info : std::span(infos, count)) delete static_cast<Taken*>(info);
  };
}

// Only packing shows that a weight's values can be taken, so it comes before the claim.
void Provider::claim(Ort::ConstGraph graph, OrtEpGraphSupportInfo* claims) {
  claimed_.clear();
  if (rewrite_ != nullptr && graph.GetParentNode() != nullptr) return;  // onnxruntime replaces no node of a subgraph
  for (const Ort::ConstNode& node : graph.GetNodes()) {
    const auto* known = std::ranges::find(kOperators, node.GetOperatorType(), &Operator::name);
    if (known == kOperators.end() || node.GetDomain() != "com.microsoft" || !node.GetEpName().empty()) continue;
    std::unique_ptr<Taken> taken = try_to_take(node, *known);
    if (taken == nullptr) continue;
    claimed_[node.GetId()] = std::move(taken);
    const OrtNode* nodes = node;
    const OrtNodeFusionOptions options{.ort_version_supported = ORT_API_VERSION, .drop_constant_initializers = true};
    Ort::ThrowOnError(Ort::GetEpApi().EpGraphSupportInfo_AddNodesToFuse(claims, &nodes, 1, &options));
  }
}

std::unique_ptr<Provider::Taken> Provider::try_to_take(Ort::ConstNode node, const Operator& known) {
  try {
    Node reader(node, rewrite_ != nullptr ? rewrite_->device() : BITMILL_CPU, weights_);
    auto taken = std::make_unique<Taken>();
    taken->operation = known.read(reader);
    taken->inputs = reader.fed();
    return taken;
  } catch (const std::exception& error) {
    const OrtLoggingLevel level =
        reasons_.insert(error.what()).second ? ORT_LOGGING_LEVEL_WARNING : ORT_LOGGING_LEVEL_INFO;
    ORT_CXX_LOG_NOEXCEPT(
        logger_, level,
        text("bitmill leaves the ", known.name, " node \"", node.GetName(), "\" to onnxruntime: ", error.what())
            .c_str());
    return nullptr;
  }
}

std::unique_ptr<Provider::Taken> Provider::compile(Ort::ConstNode node, Ort::ConstNode fused) {
  auto entry = claimed_.extract(node.GetId());
  if (entry.empty()) refuse("the node ", node.GetName(), " was never claimed");
  std::unique_ptr<Taken> taken = std::move(entry.mapped());
  const std::vector<Ort::ConstValueInfo> inputs = fused.GetInputs();
  for (const std::string& name : taken->inputs) {
    const auto found = std::ranges::find(inputs, name, [](Ort::ConstValueInfo input) { return input.GetName(); });
    if (found == inputs.end()) refuse("the node ", node.GetName(), " has lost its input ", name);
    taken->places.push_back(found - inputs.begin());
  }
  taken->ort_version_supported = ORT_API_VERSION;
  taken->CreateState = [](OrtNodeComputeInfo*, OrtNodeComputeContext*, void** state) -> OrtStatus* {
    *state = nullptr;
    return nullptr;
  };
  taken->Compute = [](OrtNodeComputeInfo* self, void*, OrtKernelContext* context) {
    const Taken& its = *static_cast<Taken*>(self);
    return its.operation->compute(context, its.places);
  };
  taken->ReleaseState = [](OrtNodeComputeInfo*, void*) {};
  return taken;
}

}  // namespace bitmill::ort
