// Launch 1 of hysteresis: see union_find.cl.

typedef struct {
  u32 weak[TILE_UNITS];  // without the strong pixels
  u32 edge[TILE_UNITS];
  u32 open[TILE_UNITS];  // bit k: the component whose root is run k of this word touches the tile's border
  u32 contacts[TILE_UNITS];  // with the row above that planting has not used
  u32 parents[1 + TILE_NODES];
  u16 planted[1 + TILE_NODES];
} Tile;

FUNCTION u32 tile_word(LOCAL const u32 *plane, i32 column, i32 row) {
  return (u32)column < TILE_WORDS && (u32)row < TILE_HEIGHT ? plane[row * TILE_WORDS + column] : 0;
}

FUNCTION u32 three_rows(LOCAL const u32 *plane, i32 column, i32 row) {
  return tile_word(plane, column, row - 1) | tile_word(plane, column, row) |
         tile_word(plane, column, row + 1);
}

// The run that a contact at column x reaches in the word `bits` of `unit`, or else in the word to its left.
FUNCTION u32 node_at_contact(LOCAL Tile *tile, i32 unit, u32 bits, i32 x) {
  return x == 0 && (bits & 1) == 0 ? node_at(unit - 1, tile->weak[unit - 1], 31) : node_at(unit, bits, x);
}

// A run that touches a strong pixel starts under node 0, and any other under the first run that it touches in
// the row above. That settles most contacts without a single atomic.
FUNCTION void plant_runs(LOCAL Tile *tile, i32 unit) {
  const i32 column = unit % TILE_WORDS;
  const i32 row = unit / TILE_WORDS;
  const u32 strong = three_rows(tile->edge, column, row);
  const u32 touched = strong | (strong << 1) | (strong >> 1) |
                      (three_rows(tile->edge, column - 1, row) >> 31) |
                      (three_rows(tile->edge, column + 1, row) << 31);
  const u32 here = tile->weak[unit];
  const u32 above = tile_word(tile->weak, column, row - 1);
  u32 contacts = first_contacts(here, (here << 1) | (tile_word(tile->weak, column - 1, row) >> 31), above,
                                (above << 1) | (tile_word(tile->weak, column - 1, row - 1) >> 31));
  for (u32 rest = here; rest != 0;) {
    const u32 run = lowest_run(rest);
    const u32 node = node_at(unit, run, 31);
    const u32 own_contacts = contacts & (run | (run << 1));
    u32 parent = (run & touched) != 0 ? 0 : node;
    if (parent != 0 && own_contacts != 0) {
      parent = node_at_contact(tile, unit - TILE_WORDS, above, lowest_bit(own_contacts));
      contacts ^= own_contacts & (0u - own_contacts);
    }
    tile->planted[node] = (u16)parent;
    rest ^= run;
  }
  tile->contacts[unit] = contacts;
  tile->open[unit] = 0;
}

// Each run's parent becomes the top of its planted chain. One loop takes both the next link and the next run,
// so that a thread with a long chain does not hold up the others at every run.
FUNCTION void flatten_chains(LOCAL Tile *tile, i32 unit) {
  const u32 here = tile->weak[unit];
  u32 starts = here & ~(here << 1);
  u32 node = 1 + unit * WORD_NODES + (lowest_bit(starts) >> 1);
  u32 at = node;
  while (starts != 0) {
    const u32 next = tile->planted[at];
    const bool arrived = next == at || next == 0;
    if (arrived) {
      tile->parents[node] = next;
      starts &= starts - 1;
      node = 1 + unit * WORD_NODES + (lowest_bit(starts) >> 1);
    }
    at = arrived ? node : next;
  }
}

FUNCTION void join_runs(LOCAL Tile *tile, i32 unit) {
  const i32 column = unit % TILE_WORDS;
  const i32 row = unit / TILE_WORDS;
  const u32 here = tile->weak[unit];
  const u32 left = tile_word(tile->weak, column - 1, row);
  const u32 above = tile_word(tile->weak, column, row - 1);
  // One loop for both kinds of joins keeps the threads of a group together.
  bool continues_left = (here & (left >> 31)) != 0;
  for (u32 contacts = tile->contacts[unit]; continues_left || contacts != 0; continues_left = false) {
    const i32 x = continues_left ? 0 : lowest_bit(contacts);
    const u32 other =
        continues_left ? node_at(unit - 1, left, 31) : node_at_contact(tile, unit - TILE_WORDS, above, x);
    unite_locally(tile->parents, node_at_contact(tile, unit, here, x), other);
    contacts &= continues_left ? contacts : contacts - 1;
  }
}

FUNCTION void mark_open_components(LOCAL Tile *tile, i32 unit) {
  const i32 column = unit % TILE_WORDS;
  const i32 row = unit / TILE_WORDS;
  const u32 sides = (column == 0 ? 1u : 0u) | (column == TILE_WORDS - 1 ? 1u << 31 : 0u);
  const u32 weak = tile->weak[unit];
  u32 border = weak & (row == 0 || row == TILE_HEIGHT - 1 ? ~(weak << 1) : sides);
  for (; border != 0; border &= border - 1) {
    const u32 root = settled_local_root(tile->parents, node_at(unit, weak, lowest_bit(border)));
    if (root != 0) {
      ATOMIC_OR(tile->open + (root - 1) / WORD_NODES, 1u << ((root - 1) % WORD_NODES));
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
    const u32 root = settled_local_root(tile->parents, node);
    if (root == 0) {
      word.x |= run;
    } else if (((tile->open[(root - 1) / WORD_NODES] >> ((root - 1) % WORD_NODES)) & 1) != 0) {
      word.y |= run;
      parents[first_node + node] = first_node + root;
    }
    rest ^= run;
  }
  return word;
}

// As thin_block, from a plane of classes whose rows are packed.
FUNCTION uint2 gather_classes(GLOBAL const u8 *RESTRICT frame, Tiling tiling, i32 x, i32 y) {
  uint2 bits;
  bits.x = 0;
  bits.y = 0;
  UNROLL for (i32 bit = 0; bit < BLOCK_WIDTH * BLOCK_HEIGHT; ++bit) {
    const i32 column = x + bit % BLOCK_WIDTH;
    const i32 row = y + bit / BLOCK_WIDTH;
    const u32 kind =
        column < tiling.width && row < tiling.height ? frame[(u32)row * tiling.width + column] : 0;
    bits.x |= (kind & 1) << bit;
    bits.y |= (kind >> 1) << bit;
  }
  return bits;
}

enum { FROM_PIXELS_L1, FROM_PIXELS_L2, FROM_CLASSES };

FUNCTION uint2 classify_block(GLOBAL const u8 *RESTRICT frame, i64 pitch, Tiling tiling, i32 x, i32 y,
                              i32 source) {
  if (source == FROM_CLASSES) {
    return gather_classes(frame, tiling, x, y);
  }
  uint4 pixels[SOURCE_ROWS];
  load_block(frame, pitch, tiling, x, y, pixels);
  return source == FROM_PIXELS_L1 ? thin_block_l1(pixels, tiling, x, y)
                                  : thin_block(pixels, tiling, x, y, true);
}

// The loops over a tile's units let a work-group of any size do the tile.
FUNCTION void label_tile(LOCAL Tile *tile, GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling,
                         GLOBAL uint2 *words, GLOBAL u32 *parents, i32 source) {
  const u32 tile_row = GROUP_ID / tiling.tiles_across;
  const i32 left = GROUP_ID % tiling.tiles_across * TILE_WIDTH;
  const i32 top = tile_row % tiling.tiles_down * TILE_HEIGHT;
  GLOBAL const u8 *frame = in + view.offset + tile_row / tiling.tiles_down * view.z_stride;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    const i32 byte = unit % (TILE_WIDTH / BLOCK_WIDTH);
    const i32 row = unit / (TILE_WIDTH / BLOCK_WIDTH) * BLOCK_HEIGHT;
    const i32 x = left + byte * BLOCK_WIDTH;
    uint2 bits;
    bits.x = 0;
    bits.y = 0;
    if (x < tiling.width && top + row < tiling.height) {
      bits = classify_block(frame, view.y_stride, tiling, x, top + row, source);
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
    flatten_chains(tile, unit);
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
  label_tile(&tile, in, view, tiling, words, parents, FROM_PIXELS_L1);
}

TILE_KERNEL void label_pixels_l2(GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling,
                                 GLOBAL uint2 *words, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  label_tile(&tile, in, view, tiling, words, parents, FROM_PIXELS_L2);
}

TILE_KERNEL void label_classes(GLOBAL const u8 *RESTRICT in, Strided view, Tiling tiling, GLOBAL uint2 *words,
                               GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  label_tile(&tile, in, view, tiling, words, parents, FROM_CLASSES);
}
