// The second and third launch of Canny's hysteresis: union-find over the cells on the tiles' borders, and
// then the pending runs' look-up of their roots. Dependent accesses to global memory bound both.

// The higher of two nodes goes under the lower. If it already had a parent, that is joined in its turn.
FUNCTION void unite_cells(GLOBAL u32 *parents, u32 a, u32 b) {
  while (a != b) {
    const u32 child = max(a, b);
    b = min(a, b);
    const u32 seen = ATOMIC_MIN(parents + cell_of_node(child), b);
    a = seen == child ? b : seen;
  }
}

// A pixel on a tile's border.
typedef struct {
  u32 is_set;
  u32 node;
} BorderPixel;

// `side` is the number of the side's first cell. A pixel that does not exist is not set.
FUNCTION BorderPixel border_pixel(GLOBAL const u32 *cells, bool exists, u32 tile, u32 side, u32 along) {
  const u32 cell = exists ? cells[tile * TILE_CELLS + side + along / 2] : 0;
  const u32 root = cell >> 2;
  BorderPixel pixel;
  pixel.is_set = (cell >> (along % 2)) & 1;
  pixel.node = root == 0 ? 0 : node_of_cell(tile * TILE_CELLS + root - FIRST_CELL);
  return pixel;
}

// A thread for each pixel along a tile's top and left. It looks at that pixel, the one before it, and the two
// that face them in the next tile. Only the threads along the top look around the tile's corner.
KERNEL void join_tiles(GLOBAL const u32 *cells, Tiling tiling, GLOBAL u32 *parents) {
  const u32 tile = GLOBAL_ID / (TILE_WIDTH + TILE_HEIGHT);
  const u32 place = GLOBAL_ID % (TILE_WIDTH + TILE_HEIGHT);
  const Pixel corner = tile_corner(tiling, tile);
  const bool on_top = place < TILE_WIDTH;
  const u32 along = on_top ? place : place - TILE_WIDTH;
  const u32 side = on_top ? TOP_CELLS : LEFT_CELLS;
  const u32 facing_side = on_top ? BOTTOM_CELLS : RIGHT_CELLS;
  const u32 facing_tile = tile - (on_top ? tiling.tiles_across : 1);
  const bool exists = corner.z < tiling.frames && (on_top ? corner.y : corner.x) > 0;
  const bool has_before = exists && (along > 0 || (on_top && corner.x > 0));
  const u32 tiles_back = along == 0 ? 1 : 0;
  const u32 before = along == 0 ? TILE_WIDTH - 1 : along - 1;
  AWAIT_EARLIER_KERNELS;
  const BorderPixel a = border_pixel(cells, exists, tile, side, along);
  const BorderPixel b = border_pixel(cells, exists, facing_tile, facing_side, along);
  const BorderPixel a_before = border_pixel(cells, has_before, tile - tiles_back, side, before);
  const BorderPixel b_before = border_pixel(cells, has_before, facing_tile - tiles_back, facing_side, before);
  if (first_contacts(a.is_set, a_before.is_set, b.is_set, b_before.is_set) != 0) {
    unite_cells(parents, a.is_set != 0 ? a.node : a_before.node, b.is_set != 0 ? b.node : b_before.node);
  }
}

FUNCTION bool joins_an_edge(GLOBAL const u32 *parents, u32 node, u32 parent) {
  while (parent != node && parent != 0) {
    node = parent;
    parent = parents[cell_of_node(node)];
  }
  return parent == 0;
}

typedef struct {
  uint4 records[TILE_UNITS];  // from settle_runs
  u32 is_edge[TILE_CELLS];    // all ones or 0
} SettledTile;

FUNCTION void load_tile(LOCAL SettledTile *tile, GLOBAL const uint4 *records, GLOBAL const u32 *parents) {
  AWAIT_EARLIER_KERNELS;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    const u32 index = GROUP_ID * TILE_UNITS + unit;
    const u32 parent = parents[index];
    tile->records[unit] = records[index];  // here, so that the two loads overlap
    tile->is_edge[unit] = joins_an_edge(parents, node_of_cell(index), parent) ? ~0u : 0u;
  }
  BARRIER;
}

FUNCTION u32 edges_of(LOCAL const SettledTile *tile, u32 unit) {
  const uint4 record = tile->records[unit];
  u64 roots = record.z | ((u64)record.w << 32);
  u32 columns = 0;
  for (u32 rest = columns_of(record.y); rest != 0; roots >>= 8) {
    const u32 run = lowest_run(rest);
    columns |= run & tile->is_edge[roots & 0xffu];
    rest ^= run;
  }
  return record.x | (record.y & (columns * FIRST_COLUMN));
}

// Four bits to the lowest bits of four bytes.
FUNCTION u32 spread_bits(u32 bits) {
  return ((bits & 15u) * 0x00204081u) & 0x01010101u;
}

FUNCTION void write_row(GLOBAL u8 *to, i64 step, i32 count, u32 edges) {
  if (step == 1 && count >= UNIT_WIDTH && ((size_t)to & (UNIT_WIDTH - 1)) == 0) {
    uint4 bytes;
    bytes.x = 255 * spread_bits(edges);
    bytes.y = 255 * spread_bits(edges >> 4);
    bytes.z = 255 * spread_bits(edges >> 8);
    bytes.w = 255 * spread_bits(edges >> 12);
    *(GLOBAL uint4 *)to = bytes;
    return;
  }
  for (i32 i = 0; i < min((i32)UNIT_WIDTH, count); ++i) {
    to[i * step] = (u8)(0u - ((edges >> i) & 1u));
  }
}

// A work-group for each tile.
TILE_KERNEL void write_edges(GLOBAL const uint4 *records, Tiling tiling, GLOBAL const u32 *parents,
                             GLOBAL u8 *out, Strided view) {
  GROUP_SHARED SettledTile tile;
  const Pixel corner = tile_corner(tiling, GROUP_ID);
  load_tile(&tile, records, parents);
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    const u32 edges = edges_of(&tile, unit);
    const i32 x = corner.x + (u32)unit % UNITS_ACROSS * UNIT_WIDTH;
    const i32 y = corner.y + (u32)unit / UNITS_ACROSS * UNIT_HEIGHT;
    UNROLL for (i32 j = 0; j < UNIT_HEIGHT; ++j) {
      if (x < view.width && y + j < view.height) {
        write_row(out + sample_offset(view, x, y + j, corner.z, 0), view.x_stride, view.width - x,
                  edges >> (16 * j));
      }
    }
  }
}

// Tile after tile. A byte holds eight rows of one column, so that a vector of bytes gives a row of pixels
// without any shuffle. A tile's bytes go from left to right, and then down.
TILE_KERNEL void write_edge_bits(GLOBAL const uint4 *records, GLOBAL const u32 *parents, GLOBAL u32 *bits) {
  GROUP_SHARED SettledTile tile;
  GROUP_SHARED u32 edges[TILE_UNITS];
  load_tile(&tile, records, parents);
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    edges[unit] = edges_of(&tile, unit);
  }
  BARRIER;
  FOR_EACH_IN_GROUP(word, TILE_UNITS) {
    const u32 x = 4 * (u32)word % TILE_WIDTH;
    const u32 y = 4 * (u32)word / TILE_WIDTH * 8;
    u32 bytes = 0;
    UNROLL for (u32 j = 0; j < 8; ++j) {
      const u32 unit = edges[(y + j) / UNIT_HEIGHT * UNITS_ACROSS + x / UNIT_WIDTH];
      bytes |= spread_bits(unit >> (x % UNIT_WIDTH + j % UNIT_HEIGHT * 16)) << j;
    }
    bits[GROUP_ID * TILE_UNITS + word] = bytes;
  }
}
