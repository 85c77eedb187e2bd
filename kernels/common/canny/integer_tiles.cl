// The first launch of hysteresis for 8-bit pixels that the tiles thin themselves, and for thinned classes.

FUNCTION void thin_pixels(LOCAL Tile *tile, GLOBAL const u8 *in, Strided view, Tiling tiling, i32 unit,
                          bool l2) {
  const Pixel at = block_of(tiling, unit);
  Block block = empty_block();
  AWAIT_EARLIER_KERNELS;
  if (is_inside(tiling, at)) {
    uint4 pixels[SOURCE_ROWS];
    load_block(in + view.offset + at.z * view.z_stride, view.y_stride, tiling, at.x, at.y, pixels);
    block = l2 ? thin_block(pixels, tiling, at.x, at.y, true) : thin_block_l1(pixels, tiling, at.x, at.y);
  }
  store_block(tile, unit, block);
}

TILE_KERNEL void label_pixels_l1(GLOBAL const u8 *in, Strided view, Tiling tiling, GLOBAL uint4 *records,
                                 GLOBAL u32 *cells, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    thin_pixels(&tile, in, view, tiling, unit, false);
  }
  label_tile(&tile, records, cells, parents);
}

LARGE_TILE_KERNEL void label_pixels_l2(GLOBAL const u8 *in, Strided view, Tiling tiling,
                                       GLOBAL uint4 *records, GLOBAL u32 *cells, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    thin_pixels(&tile, in, view, tiling, unit, true);
  }
  label_tile(&tile, records, cells, parents);
}

FUNCTION Block gather_classes(GLOBAL const u8 *classes, Tiling tiling, Pixel at) {
  GLOBAL const u8 *frame = classes + (u32)at.z * tiling.height * tiling.width;
  Block block = empty_block();
  UNROLL for (i32 bit = 0; bit < BLOCK_WIDTH * BLOCK_HEIGHT; ++bit) {
    const i32 x = at.x + bit % BLOCK_WIDTH;
    const i32 y = at.y + bit / BLOCK_WIDTH;
    const u32 kind = x < tiling.width && y < tiling.height ? frame[(u32)y * tiling.width + x] : 0;
    block.weak |= (kind & 1) << bit;
    block.strong |= (kind >> 1) << bit;
  }
  return block;
}

// `classes` is packed.
TILE_KERNEL void label_classes(GLOBAL const u8 *classes, Tiling tiling, GLOBAL uint4 *records,
                               GLOBAL u32 *cells, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  AWAIT_EARLIER_KERNELS;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    store_block(&tile, unit, gather_classes(classes, tiling, block_of(tiling, unit)));
  }
  label_tile(&tile, records, cells, parents);
}
