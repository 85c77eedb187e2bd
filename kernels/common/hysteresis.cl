// Canny's hysteresis in three launches, whatever the image, by union-find over runs of weak pixels.
//   1. A work-group thins a tile into local bit planes and joins the runs inside it. Most are then settled;
//      those of components that have no strong pixel but touch the tile's border stay pending.
//   2. A thread for each pixel along the tiles' top and left borders joins runs across them.
//   3. The pending runs look up their roots, and the bits become bytes.
// A node is a run within one 32-bit word. Node 0 stands for all edge pixels; links point to smaller nodes.
// The dependent loads of the look-ups bound the time.

// Halving the path on the way is safe while others link roots: it only changes nodes that are no roots.
#define DEFINE_UNION_FIND(find_root, unite, SPACE)                    \
  FUNCTION u32 find_root(SPACE u32 *parents, u32 node) {              \
    u32 parent = node == 0 ? 0 : LOAD_SHARED(parents + node);         \
    while (parent != node && parent != 0) {                           \
      const u32 grandparent = LOAD_SHARED(parents + parent);          \
      if (grandparent != parent) {                                    \
        STORE_SHARED(parents + node, grandparent);                    \
      }                                                               \
      node = parent;                                                  \
      parent = grandparent;                                           \
    }                                                                 \
    return parent;                                                    \
  }                                                                   \
  FUNCTION void unite(SPACE u32 *parents, u32 a, u32 b) {             \
    a = find_root(parents, a);                                        \
    b = find_root(parents, b);                                        \
    while (a != b) {                                                  \
      const u32 larger = max(a, b);                                   \
      b = min(a, b);                                                  \
      const u32 seen = COMPARE_AND_SWAP(parents + larger, larger, b); \
      a = seen == larger ? b : seen;                                  \
    }                                                                 \
  }

DEFINE_UNION_FIND(find_local_root, unite_locally, LOCAL)
DEFINE_UNION_FIND(find_global_root, unite_globally, GLOBAL)

FUNCTION i32 lowest_bit(u32 bits) {
  return 31 - (i32)LEADING_ZEROS(bits & (0u - bits));
}

FUNCTION u32 lowest_run(u32 bits) {
  return bits & ~(bits + (bits & (0u - bits)));
}

// Within its tile, the node of the run of `bits` that holds bit x. Words are adjacent, to spare the banks.
FUNCTION u32 node_at(u32 unit, u32 bits, i32 x) {
  const i32 start = x - (i32)LEADING_ZEROS((bits & ~(bits << 1)) << (31 - x));
  return 1 + (u32)(start >> 1) * TILE_UNITS + unit;
}

// The columns x at which a run of `row` and one of `above` first touch, straight or diagonally, within
// columns x - 1 and x. The other two arguments hold each row's pixel x - 1 at bit x.
FUNCTION u32 first_contacts(u32 row, u32 row_before, u32 above, u32 above_before) {
  return (row | row_before) & (above | above_before) & (row | above) & ~(row_before & above_before);
}

typedef struct {
  u32 weak[TILE_UNITS];  // without the strong pixels
  u32 edge[TILE_UNITS];
  u32 open[TILE_UNITS];  // bit k: the component whose root is run k of this word touches the tile's border
  u32 parents[1 + TILE_NODES];
} Tile;

FUNCTION u32 tile_word(LOCAL const u32 *plane, i32 column, i32 row) {
  return (u32)column < TILE_WORDS && (u32)row < TILE_HEIGHT ? plane[row * TILE_WORDS + column] : 0;
}

FUNCTION u32 three_rows(LOCAL const u32 *plane, i32 column, i32 row) {
  return tile_word(plane, column, row - 1) | tile_word(plane, column, row) |
         tile_word(plane, column, row + 1);
}

// A run that touches a strong pixel starts under node 0, and any other as its own root.
FUNCTION void plant_runs(LOCAL Tile *tile, i32 unit) {
  const i32 column = unit % TILE_WORDS;
  const i32 row = unit / TILE_WORDS;
  const u32 strong = three_rows(tile->edge, column, row);
  const u32 touched = strong | (strong << 1) | (strong >> 1) |
                      (three_rows(tile->edge, column - 1, row) >> 31) |
                      (three_rows(tile->edge, column + 1, row) << 31);
  tile->open[unit] = 0;
  for (u32 rest = tile->weak[unit]; rest != 0;) {
    const u32 run = lowest_run(rest);
    const u32 node = node_at(unit, run, 31);
    tile->parents[node] = (run & touched) != 0 ? 0 : node;
    rest ^= run;
  }
}

FUNCTION void join_runs(LOCAL Tile *tile, i32 unit) {
  const i32 column = unit % TILE_WORDS;
  const i32 row = unit / TILE_WORDS;
  const u32 here = tile->weak[unit];
  const u32 left = tile_word(tile->weak, column - 1, row);
  const u32 above = tile_word(tile->weak, column, row - 1);
  const u32 above_left = tile_word(tile->weak, column - 1, row - 1);
  const u32 left_node = node_at(unit - 1, left, 31);
  const u32 above_left_node = node_at(unit - TILE_WORDS - 1, above_left, 31);
  if ((here & (left >> 31)) != 0) {
    unite_locally(tile->parents, node_at(unit, here, 0), left_node);
  }
  u32 contacts = first_contacts(here, (here << 1) | (left >> 31), above, (above << 1) | (above_left >> 31));
  for (; contacts != 0; contacts &= contacts - 1) {
    // Where bit x is clear, node_at finds the run that ends at x - 1.
    const i32 x = lowest_bit(contacts);
    const u32 lower = x == 0 && (here & 1) == 0 ? left_node : node_at(unit, here, x);
    const u32 upper = x == 0 && (above & 1) == 0 ? above_left_node : node_at(unit - TILE_WORDS, above, x);
    unite_locally(tile->parents, lower, upper);
  }
}

FUNCTION void mark_open_components(LOCAL Tile *tile, i32 unit) {
  const i32 column = unit % TILE_WORDS;
  const i32 row = unit / TILE_WORDS;
  const u32 sides = (column == 0 ? 1u : 0u) | (column == TILE_WORDS - 1 ? 1u << 31 : 0u);
  const u32 weak = tile->weak[unit];
  u32 border = weak & (row == 0 || row == TILE_HEIGHT - 1 ? ~(weak << 1) : sides);
  for (; border != 0; border &= border - 1) {
    const u32 root = find_local_root(tile->parents, node_at(unit, weak, lowest_bit(border)));
    if (root != 0) {
      ATOMIC_OR(tile->open + (root - 1) % TILE_UNITS, 1u << ((root - 1) / TILE_UNITS));
    }
  }
}

// The word's edge pixels in .x and pending ones in .y. Pending runs get their root as their global parent.
FUNCTION uint2 settle_runs(LOCAL Tile *tile, i32 unit, u32 first_node, GLOBAL u32 *parents) {
  uint2 word;
  word.x = tile->edge[unit];
  word.y = 0;
  for (u32 rest = tile->weak[unit]; rest != 0;) {
    const u32 run = lowest_run(rest);
    const u32 node = node_at(unit, run, 31);
    const u32 root = find_local_root(tile->parents, node);
    if (root == 0) {
      word.x |= run;
    } else if (((tile->open[(root - 1) % TILE_UNITS] >> ((root - 1) / TILE_UNITS)) & 1) != 0) {
      word.y |= run;
      parents[first_node + node] = first_node + root;
    }
    rest ^= run;
  }
  return word;
}

// Launch 1. The loops over a tile's units let a work-group of any size do the tile.
FUNCTION void label_tile(LOCAL Tile *tile, GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling,
                         GLOBAL uint2 *words, GLOBAL u32 *parents, bool from_gradients, bool l2) {
  const u32 tile_row = GROUP_ID / tiling.tiles_across;
  const i32 left = GROUP_ID % tiling.tiles_across * TILE_WIDTH;
  const i32 top = tile_row % tiling.tiles_down * TILE_HEIGHT;
  GLOBAL const u8 *frame = in + view.offset + tile_row / tiling.tiles_down * view.z_stride;
  const bool aligned = (((size_t)frame | (size_t)view.y_stride) & 3) == 0;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    const i32 byte = unit % (TILE_WIDTH / BLOCK_WIDTH);
    const i32 row = unit / (TILE_WIDTH / BLOCK_WIDTH) * BLOCK_HEIGHT;
    const i32 x = left + byte * BLOCK_WIDTH;
    const bool whole = aligned && (x + BLOCK_WIDTH == tiling.width || x + BLOCK_WIDTH + 4 <= tiling.width);
    uint2 bits;
    bits.x = 0;
    bits.y = 0;
    if (x < tiling.width && top + row < tiling.height) {
      bits = thin_block(frame, view.y_stride, tiling, x, top + row, from_gradients, l2, whole);
    }
    UNROLL for (i32 j = 0; j < BLOCK_HEIGHT; ++j) {
      ((LOCAL u8 *)tile->weak)[(row + j) * 4 * TILE_WORDS + byte] = (u8)((bits.x & ~bits.y) >> (8 * j));
      ((LOCAL u8 *)tile->edge)[(row + j) * 4 * TILE_WORDS + byte] = (u8)(bits.y >> (8 * j));
    }
  }
  BARRIER;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    plant_runs(tile, unit);
  }
  BARRIER;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    join_runs(tile, unit);
  }
  BARRIER;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    mark_open_components(tile, unit);
  }
  BARRIER;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    words[GROUP_ID * TILE_UNITS + unit] = settle_runs(tile, unit, GROUP_ID * TILE_NODES, parents);
  }
}

TILE_KERNEL void label_pixels_l1(GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling,
                                 GLOBAL uint2 *words, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  label_tile(&tile, in, view, tiling, words, parents, false, false);
}

TILE_KERNEL void label_pixels_l2(GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling,
                                 GLOBAL uint2 *words, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  label_tile(&tile, in, view, tiling, words, parents, false, true);
}

TILE_KERNEL void label_gradients(GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling,
                                 GLOBAL uint2 *words, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  label_tile(&tile, in, view, tiling, words, parents, true, tiling.l2 != 0);
}

// Words are stored tile after tile.
FUNCTION u32 word_index(Tiling tiling, u32 frame, u32 x, u32 y) {
  const u32 tile = (frame * tiling.tiles_down + y / TILE_HEIGHT) * tiling.tiles_across + x / TILE_WIDTH;
  return tile * TILE_UNITS + y % TILE_HEIGHT * TILE_WORDS + x % TILE_WIDTH / 32;
}

FUNCTION u32 global_node(u32 index, u32 pending, i32 x) {
  return index / TILE_UNITS * TILE_NODES + node_at(index % TILE_UNITS, pending, x);
}

#define NO_NODE 0xffffffffu

// 0 for an edge pixel, the run's node for a pending one, else NO_NODE.
FUNCTION u32 pixel_node(GLOBAL const uint2 *RESTRICT words, Tiling tiling, u32 frame, i32 x, i32 y) {
  const u32 index = word_index(tiling, frame, max(x, 0), max(y, 0));
  const uint2 word = words[index];
  const u32 bit = x < 0 || y < 0 ? 0 : 1u << (x & 31);
  return (word.x & bit) != 0 ? 0 : (word.y & bit) != 0 ? global_node(index, word.y, x & 31) : NO_NODE;
}

// Launch 2. A thread looks at the 2 x 2 pixels that end at its own.
KERNEL void join_tiles(GLOBAL const uint2 *RESTRICT words, Tiling tiling, GLOBAL u32 *parents) {
  const u32 tile = GLOBAL_ID / TILE_SEAM;
  const i32 along = GLOBAL_ID % TILE_SEAM;
  const u32 tile_row = tile / tiling.tiles_across;
  const u32 frame = tile_row / tiling.tiles_down;
  if (frame >= (u32)tiling.frames) {
    return;
  }
  const bool on_left = along >= TILE_WIDTH;
  const i32 x = tile % tiling.tiles_across * TILE_WIDTH + (on_left ? 0 : along);
  const i32 y = tile_row % tiling.tiles_down * TILE_HEIGHT + (on_left ? along - TILE_WIDTH : 0);
  const u32 here = pixel_node(words, tiling, frame, x, y);
  const u32 left = pixel_node(words, tiling, frame, x - 1, y);
  const u32 above = pixel_node(words, tiling, frame, x, y - 1);
  const u32 above_left = pixel_node(words, tiling, frame, x - 1, y - 1);
  if (on_left && here != NO_NODE && left != NO_NODE) {
    unite_globally(parents, here, left);
  }
  if (first_contacts(here != NO_NODE, left != NO_NODE, above != NO_NODE, above_left != NO_NODE) != 0) {
    unite_globally(parents, here != NO_NODE ? here : left, above != NO_NODE ? above : above_left);
  }
}

// Four bits to four bytes of 0 or 255.
FUNCTION u32 bits_to_bytes(u32 bits) {
  return (((bits & 15u) * 0x00204081u) & 0x01010101u) * 255u;
}

// Launch 3. One thread for WRITE_PIXELS pixels.
KERNEL void write_edges(GLOBAL const uint2 *RESTRICT words, Tiling tiling, GLOBAL u32 *parents,
                        GLOBAL u8 *out, Strided view) {
  const u32 across = (tiling.width + WRITE_PIXELS - 1) / WRITE_PIXELS;
  const u32 row = GLOBAL_ID / across;
  const i32 x = GLOBAL_ID % across * WRITE_PIXELS;
  const i32 y = row % tiling.height;
  const u32 frame = row / tiling.height;
  if (frame >= (u32)tiling.frames) {
    return;
  }
  const u32 index = word_index(tiling, frame, x, y);
  const uint2 word = words[index];
  u32 edges = word.x;
  for (u32 rest = word.y & (((1u << WRITE_PIXELS) - 1) << (x & 31)); rest != 0;) {
    const u32 run = lowest_run(rest);
    edges |= find_global_root(parents, global_node(index, word.y, lowest_bit(run))) == 0 ? run : 0;
    rest ^= run;
  }
  edges >>= x & 31;

  GLOBAL u8 *to = out + view.offset + x * view.x_stride + y * view.y_stride + frame * view.z_stride;
  if (view.x_stride == 1 && x + WRITE_PIXELS <= tiling.width && ((size_t)to & (WRITE_PIXELS - 1)) == 0) {
    uint4 bytes;
    bytes.x = bits_to_bytes(edges);
    bytes.y = bits_to_bytes(edges >> 4);
    bytes.z = bits_to_bytes(edges >> 8);
    bytes.w = bits_to_bytes(edges >> 12);
    *(GLOBAL uint4 *)to = bytes;
    return;
  }
  for (i32 i = 0; i < min((i32)WRITE_PIXELS, tiling.width - x); ++i) {
    to[i * view.x_stride] = (u8)(0u - ((edges >> i) & 1u));
  }
}
