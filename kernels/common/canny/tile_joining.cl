// Launches 2 and 3 of hysteresis: see union_find.cl.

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

// Launch 3. One thread for WRITE_PIXELS pixels, tile after tile, so that threads share their roots' cache
// lines.
KERNEL void write_edges(GLOBAL const uint2 *RESTRICT words, Tiling tiling, GLOBAL const u32 *RESTRICT parents,
                        GLOBAL u8 *out, Strided view) {
  const u32 index = GLOBAL_ID / (32 / WRITE_PIXELS);
  const u32 tile = index / TILE_UNITS;
  const u32 tile_row = tile / tiling.tiles_across;
  const u32 frame = tile_row / tiling.tiles_down;
  const i32 x =
      tile % tiling.tiles_across * TILE_WIDTH + GLOBAL_ID % (TILE_WIDTH / WRITE_PIXELS) * WRITE_PIXELS;
  const i32 y = tile_row % tiling.tiles_down * TILE_HEIGHT + index % TILE_UNITS / TILE_WORDS;
  if (frame >= (u32)tiling.frames || x >= tiling.width || y >= tiling.height) {
    return;
  }
  const uint2 word = words[index];
  u32 edges = word.x;
  for (u32 rest = word.y & (((1u << WRITE_PIXELS) - 1) << (x & 31)); rest != 0;) {
    const u32 run = lowest_run(rest);
    edges |= settled_global_root(parents, global_node(index, word.y, lowest_bit(run))) == 0 ? run : 0;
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
