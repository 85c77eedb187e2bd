// What the kernels of Canny's hysteresis share: where tiles lie, and arithmetic on their bits.

enum { BLOCK_WIDTH = 8, BLOCK_HEIGHT = 4 };

// A thinned block of pixels, a byte for each row. The weak pixels include the strong ones.
typedef struct {
  u32 weak;
  u32 strong;
} Block;

FUNCTION Block empty_block(void) {
  Block block;
  block.weak = 0;
  block.strong = 0;
  return block;
}

FUNCTION Pixel tile_corner(Tiling tiling, u32 tile) {
  const u32 row = tile / tiling.tiles_across;
  Pixel at;
  at.x = tile % tiling.tiles_across * TILE_WIDTH;
  at.y = row % tiling.tiles_down * TILE_HEIGHT;
  at.z = row / tiling.tiles_down;
  return at;
}

FUNCTION bool is_inside(Tiling tiling, Pixel at) {
  return at.x < tiling.width && at.y < tiling.height;
}

// The columns of a unit that hold a pixel.
FUNCTION u32 columns_of(u32 word) {
  return (word | (word >> 16)) & 0xffffu;
}

FUNCTION u32 lowest_bit(u32 bits) {
  return bits & (0u - bits);
}

FUNCTION u32 lowest_run(u32 bits) {
  return bits & ~(bits + lowest_bit(bits));
}

// The places x at which two neighbouring lines of pixels first touch, straight or diagonally, within places
// x - 1 and x. `a_before` and `b_before` hold each line's pixel x - 1 at bit x.
FUNCTION u32 first_contacts(u32 a, u32 a_before, u32 b, u32 b_before) {
  return (a | a_before) & (b | b_before) & (a | b) & ~(a_before & b_before);
}

// Between tiles, node 0 again stands for all edge pixels, and the other nodes are the cells of all tiles.
// Their numbers are shuffled, because in the cells' own order a long edge would become a long chain. The two
// factors are each other's inverse.
FUNCTION u32 node_of_cell(u32 index) {
  return (index + 1) * 0x9e3779b1u;
}

FUNCTION u32 cell_of_node(u32 node) {
  return node * 0x0e8b2f51u - 1;
}
