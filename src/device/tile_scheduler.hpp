// Which output tiles a block takes.
#pragma once

#include <cstdint>

namespace bitmill::kernels {

// How y is cut into output tiles of `rows` by `tokens`. They are numbered down one raster group of tokens after
// another, so that a group's activations stay in the L2 cache while the weight passes through.
struct TileGrid {
  uint32_t m, n;
  uint32_t rows, tokens;
  uint32_t row_tiles, token_tiles, tiles;
  uint32_t multicast;     // 1 where two blocks have the same tokens. Their rows then count as one tile
  uint32_t raster_group;  // tiles along the tokens that run side by side
  uint32_t clusters;      // the grid's x. Each takes every tile that is this many after its last
};

struct OutputTile {
  uint32_t row, token;  // its first
  uint32_t tokens;      // that exist
  bool is_last;         // of the block's
};

}  // namespace bitmill::kernels
