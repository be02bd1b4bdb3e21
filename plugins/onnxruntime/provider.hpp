// The execution provider: it packs the weights of the nodes that it can take, and has onnxruntime drop its own copy.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "operation.hpp"

namespace bitmill::ort {

class Rewrite;

class Provider : public OrtEp {
 public:
  // For a rewrite, it leaves that its operations, and nodes that name them.
  Provider(const OrtLogger* logger, Rewrite* rewrite);

 private:
  struct Taken : OrtNodeComputeInfo {
    std::shared_ptr<const Operation> operation;
    std::vector<std::string> inputs;
    std::vector<size_t> places;
  };

  void claim(Ort::ConstGraph graph, OrtEpGraphSupportInfo* claims);
  std::unique_ptr<Taken> try_to_take(Ort::ConstNode node, const Operator& known);
  std::unique_ptr<Taken> compile(Ort::ConstNode node, Ort::ConstNode fused);

  Ort::Logger logger_;
  Rewrite* rewrite_;
  WeightCache weights_;
  std::map<size_t, std::unique_ptr<Taken>> claimed_;  // by their ids in the latest graph
  std::set<std::string> reasons_;                     // for which nodes were left
};

}  // namespace bitmill::ort
