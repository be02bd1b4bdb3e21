// The weights of a QMoE node's experts.
#pragma once

#include <string>

#include "node.hpp"

namespace bitmill::ort {

// One of fc1, fc2 and fc3, for all the experts.
class Projection {
 public:
  Projection(const Node& node, int number);

  [[nodiscard]] int64_t experts() const { return codes_.shape[0]; }
  [[nodiscard]] Weight pack(int64_t expert, int32_t device) const;

  static bool exists(const Node& node, int number);
  static std::optional<Constant> bias(const Node& node, int number);

 private:
  [[nodiscard]] Weight pack_integers(int64_t expert, int32_t device) const;
  [[nodiscard]] Weight pack_fp8(int64_t expert, int32_t device) const;
  [[nodiscard]] Weight pack_fp4(int64_t expert, int32_t device) const;

  std::string type_;
  int64_t bits_, block_, prepacked_;
  Constant codes_;
  std::optional<Constant> scales_, zeros_, global_;
};

}  // namespace bitmill::ort
