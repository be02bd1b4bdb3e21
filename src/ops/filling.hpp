// Runs a conversion where its data is: on a GPU that has both the weight and the bulk of the source, else on the host.
#pragma once

#include <cstddef>
#include <functional>
#include <list>

#include "ops/buffer.hpp"
#include "ops/transfers.hpp"
#include "ops/weight.hpp"

namespace bitmill::packing {
class Packer;
}

namespace bitmill::ops {

// The device on which a conversion runs, and its memory there.
class Site {
 public:
  // `weight` is null if nothing is to be written.
  Site(int device, packing::Packer& packer, Transfers& transfers, Weight* weight)
      : device_(device), packer_(packer), transfers_(transfers), weight_(weight) {}

  [[nodiscard]] packing::Packer& packer() const { return packer_; }

  // The source itself, or a copy that lives as long as the site. Null stays null.
  const bitmill_matrix* bring(const bitmill_matrix* matrix, const char* name);
  const std::byte* bring(const Weight& weight);

  // Where to write the weight's bytes. Ask only once all sources have been brought.
  std::byte* target();

  // Gives the weight what was written there.
  void deliver();

 private:
  int device_;
  packing::Packer& packer_;
  Transfers& transfers_;
  Weight* weight_;
  bool source_overlaps_ = false;
  Buffer staging_;
  std::list<bitmill_matrix> copies_;
};

// A GPU only finds out that some value is bad. So it may be called twice, and then names the value on the host.
using Conversion = std::function<void(Site& site)>;

// The weight is touched only once every value has passed, so an error leaves it as it was.
void fill(Weight& weight, int source_device, Transfers& transfers, const Conversion& convert);

// For checks that write no weight. The transfers' stream belongs to `device`.
void inspect(int device, Transfers& transfers, const Conversion& check);

}  // namespace bitmill::ops
