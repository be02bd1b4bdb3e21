// The tile scheduler. The whole warp calls each function together.
#pragma once

#include <algorithm>

#include "device/ptx/ptx.cuh"
#include "device/tile_scheduler.hpp"

namespace bitmill::kernels {

BITMILL_DEVICE OutputTile output_tile(const TileGrid& grid, uint32_t index) {
  uint32_t row_tile = index, token_tile = 0;
  if (grid.token_tiles > 1) {  // a short call would feel the divisions
    const uint32_t first = index / (grid.raster_group * grid.row_tiles) * grid.raster_group;
    const uint32_t width = std::min(grid.raster_group, grid.token_tiles - first);
    const uint32_t in_group = index - first * grid.row_tiles;
    row_tile = ptx::warp_uniform(in_group / width);
    token_tile = ptx::warp_uniform(first + in_group % width);
  }
  const uint32_t token = token_tile * grid.tokens;
  return {((row_tile << grid.multicast) + (ptx::block_index().y & grid.multicast)) * grid.rows, token,
          std::min(grid.tokens, grid.m - token), index + grid.clusters >= grid.tiles};
}

template <class Visit>
BITMILL_DEVICE void for_each_output_tile(const TileGrid& grid, const Visit& visit) {
  uint32_t index = ptx::block_index().x;
  BITMILL_NO_UNROLL
  do {
    visit(output_tile(grid, index));
    index += grid.clusters;
  } while (index < grid.tiles);
}

// For a kernel whose blocks take one tile each, and cannot spare the time to read a TileGrid: the grid's x counts the
// rows and its z the tokens. With `one_group`, its x counts both, and the tokens fastest.
template <uint32_t Tokens>
BITMILL_DEVICE OutputTile tile_of_block(uint32_t m, uint32_t rows, bool one_group) {
  ptx::Index block = ptx::block_index();
  if (one_group) {
    const uint32_t token_tiles = (m + Tokens - 1) / Tokens;
    block = {block.x / token_tiles, block.y, block.x % token_tiles};
  }
  return {block.x * rows, block.z * Tokens, std::min(m - block.z * Tokens, Tokens), true};
}

}  // namespace bitmill::kernels
