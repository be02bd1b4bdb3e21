// What a schedule of the tile kernels comes to, and which such schedules are worth weighing.
#pragma once

#include <span>

#include "plan/geometry.hpp"

namespace bitmill::plan {

// All that the parts, the ring and the cluster depend on. It holds nothing of a weight's format.
struct TileDemand {
  const Device* device;
  int64_t m, n, k_tiles;
  bool has_boxes;  // the operands that tensor maps must read are laid out for that
  std::span<const kernels::TileShape> shapes;
  int token_bytes, panel_bytes;  // in a stage
  int other_bytes = 0;
  bool turned = false;   // m and n have changed places, and so have a schedule's tokens and rows
  bool is_w8a8 = false;  // only that kernel has pairs and images
};

TileDemand tile_demand(const Problem& problem);

// Fills all of `geometry` but the kernel, of which it finds the place in kTileShapes.
Obstacle lay_out_parts(const TileDemand& demand, const Schedule& schedule, Geometry& geometry, int& shape);
Obstacle lay_out_tiles(const Problem& problem, int decoder, const Schedule& schedule, Geometry& geometry);

std::string describe_for_tiles(Obstacle obstacle, const TileDemand& demand, const Schedule& schedule,
                               const Geometry& geometry);

// The schedules that agree with `forced`. There is at least one, but any may have an obstacle.
void for_each_tile_schedule(const TileDemand& demand, const Schedule& forced, const VisitSchedule& visit);

}  // namespace bitmill::plan
