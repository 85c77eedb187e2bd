// Canny's hysteresis takes three launches, whatever the image. This is the first; tile_joining.cl has the
// rest. A work-group puts a thinned tile into local memory and joins its weak pixels by union-find. That
// settles every component that touches a strong pixel or lies wholly inside the tile. The others stay
// pending, each under one of the cells on the tile's border. Dependent loads bound the time.
//
// A run is a stretch of a unit's columns that each hold a weak pixel; all its pixels are connected.
// Node 0 stands for all edge pixels. Then come the cells, the units' first runs, their second runs, and so
// on.

enum { FIRST_CELL = 1, FIRST_RUN = FIRST_CELL + TILE_CELLS, TILE_NODES = FIRST_RUN + 8 * TILE_UNITS };
enum { ROW_BITS = 0xffff, FIRST_COLUMN = 0x00010001, JOINS_LEFT = 1 << 30 };

typedef struct {
  u32 weak[TILE_UNITS];  // without the strong pixels
  u32 strong[TILE_UNITS];
  u32 joins[TILE_UNITS];  // what planting has left to do: columns of contacts, and JOINS_LEFT
  u32 parents[TILE_NODES];
  u16 planted[TILE_NODES];
  u16 tops[TILE_NODES];  // of the planted chains
} Tile;

// The block of pixels that a thread thins.
FUNCTION Pixel block_of(Tiling tiling, i32 unit) {
  Pixel at = tile_corner(tiling, GROUP_ID);
  at.x += (u32)unit % (TILE_WIDTH / BLOCK_WIDTH) * BLOCK_WIDTH;
  at.y += (u32)unit / (TILE_WIDTH / BLOCK_WIDTH) * BLOCK_HEIGHT;
  return at;
}

FUNCTION void store_block(LOCAL Tile *tile, i32 unit, Block block) {
  const u32 column = (u32)unit % (TILE_WIDTH / BLOCK_WIDTH);
  const u32 first = (u32)unit / (TILE_WIDTH / BLOCK_WIDTH) * (BLOCK_HEIGHT / UNIT_HEIGHT) * UNITS_ACROSS;
  UNROLL for (i32 j = 0; j < BLOCK_HEIGHT; ++j) {
    const u32 byte = 4 * (first + j / 2 * UNITS_ACROSS + column / 2) + 2 * (j % 2) + column % 2;
    ((LOCAL u8 *)tile->weak)[byte] = (u8)((block.weak & ~block.strong) >> (8 * j));
    ((LOCAL u8 *)tile->strong)[byte] = (u8)(block.strong >> (8 * j));
  }
}

// The word of the unit dx to the right and dy down; 0 outside the tile.
FUNCTION u32 word_beside(LOCAL const u32 *plane, u32 unit, i32 dx, i32 dy) {
  const u32 other = unit + dy * UNITS_ACROSS + dx;
  return unit % UNITS_ACROSS + dx < UNITS_ACROSS && unit + dy * UNITS_ACROSS < TILE_UNITS ? plane[other] : 0;
}

FUNCTION u32 run_starts(u32 word) {
  const u32 columns = columns_of(word);
  return columns & ~(columns << 1);
}

FUNCTION u32 run_node(u32 unit, u32 runs_up_to_it) {
  return FIRST_RUN + (runs_up_to_it - 1) * TILE_UNITS + unit;
}

// A unit's runs, as its neighbours need them.
typedef struct {
  u32 unit;
  u32 starts;
  u32 last_on_left;  // the node of the last run of the unit to its left
} Runs;

FUNCTION Runs runs_of(LOCAL const Tile *tile, u32 unit, i32 dy) {
  Runs runs;
  runs.unit = unit + dy * UNITS_ACROSS;
  runs.starts = run_starts(word_beside(tile->weak, unit, 0, dy));
  runs.last_on_left = run_node(runs.unit - 1, COUNT_BITS(run_starts(word_beside(tile->weak, unit, -1, dy))));
  return runs;
}

// The run that holds the column with this bit, or else ends just before it.
FUNCTION u32 node_at(Runs runs, u32 bit) {
  const u32 count = COUNT_BITS(runs.starts & (2 * bit - 1));
  return count == 0 ? runs.last_on_left : run_node(runs.unit, count);
}

// The pixels of the unit dx to the right that have a strong pixel in their column, at most one row away.
FUNCTION u32 strong_in_column(LOCAL const Tile *tile, u32 unit, i32 dx) {
  const u32 own = word_beside(tile->strong, unit, dx, 0);
  return own | ((own | word_beside(tile->strong, unit, dx, -1)) >> 16) |
         ((own | word_beside(tile->strong, unit, dx, 1)) << 16);
}

FUNCTION u32 near_strong(LOCAL const Tile *tile, u32 unit) {
  const u32 own = strong_in_column(tile, unit, 0);
  const u32 first = FIRST_COLUMN;
  const u32 last = first << 15;
  return own | ((own << 1) & ~first) | ((own >> 1) & ~last) |
         ((strong_in_column(tile, unit, -1) >> 15) & first) |
         ((strong_in_column(tile, unit, 1) << 15) & last);
}

// One column for each pair of a run and a run of the unit above that touch.
FUNCTION u32 contacts_above(LOCAL const Tile *tile, u32 unit, u32 starts_of_both) {
  const u32 row = word_beside(tile->weak, unit, 0, 0);
  const u32 above = word_beside(tile->weak, unit, 0, -1) >> 16;
  const u32 row_before = (row << 1) | ((word_beside(tile->weak, unit, -1, 0) >> 15) & 1);
  const u32 above_before = (above << 1) | (word_beside(tile->weak, unit, -1, -1) >> 31);
  const u32 contacts = first_contacts(row, row_before, above, above_before) & ROW_BITS;
  // The sum carries each start to the next contact.
  const u32 starts = starts_of_both | 1;
  return ((~contacts + (starts & ~contacts)) | starts) & contacts;
}

// A run that touches a strong pixel starts under node 0, and any other under the first run that it touches
// above or to its left. That settles most contacts without an atomic.
FUNCTION void plant_runs(LOCAL Tile *tile, u32 unit) {
  const u32 weak = tile->weak[unit];
  const Runs own = runs_of(tile, unit, 0);
  const Runs above = runs_of(tile, unit, -1);
  const u32 touched = columns_of(weak & near_strong(tile, unit));
  u32 contacts = contacts_above(tile, unit, own.starts | above.starts);
  u32 continued = own.starts & (columns_of(word_beside(tile->weak, unit, -1, 0)) >> 15);
  u32 node = run_node(unit, 1);
  for (u32 rest = columns_of(weak); rest != 0; node += TILE_UNITS) {
    const u32 run = lowest_run(rest);
    const bool is_edge = (run & touched) != 0;
    const u32 contact = is_edge ? 0 : lowest_bit(contacts & (run | (run << 1)));
    const u32 leftwards = is_edge || contact != 0 ? 0 : run & continued;
    const u32 parent = is_edge          ? 0
                       : contact != 0   ? node_at(above, contact)
                       : leftwards != 0 ? own.last_on_left
                                        : node;
    tile->planted[node] = (u16)parent;
    contacts ^= contact;
    continued ^= leftwards;
    rest ^= run;
  }
  tile->joins[unit] = contacts | continued * JOINS_LEFT;
  tile->parents[FIRST_CELL + unit] = FIRST_CELL + unit;
  if (unit == 0) {
    tile->planted[0] = 0;
    tile->parents[0] = 0;
  }
}

// Each run's parent becomes the top of its planted chain. One loop takes both the next link and the next run,
// so that a thread with a long chain does not hold up the others at every run.
FUNCTION void flatten_chains(LOCAL Tile *tile, u32 unit) {
  const u32 last = run_node(unit, COUNT_BITS(run_starts(tile->weak[unit]))) + TILE_UNITS;
  u32 node = run_node(unit, 1);
  for (u32 at = node; node != last;) {
    const u32 next = tile->planted[at];
    const u32 top = tile->planted[next];
    const bool arrived = top == next;
    if (arrived) {
      tile->parents[node] = top;
      tile->tops[node] = (u16)top;
      node += TILE_UNITS;
    }
    at = arrived ? node : top;
  }
}

// The higher of two nodes goes under the lower. If it already had a parent, that is joined in its turn.
FUNCTION void join_runs(LOCAL Tile *tile, u32 unit) {
  const Runs own = runs_of(tile, unit, 0);
  const Runs above = runs_of(tile, unit, -1);
  for (u32 joins = tile->joins[unit]; joins != 0; joins &= joins - 1) {
    const u32 bit = lowest_bit(joins);
    u32 a = tile->tops[bit == JOINS_LEFT ? run_node(unit, 1) : node_at(own, bit)];
    u32 b = tile->tops[bit == JOINS_LEFT ? own.last_on_left : node_at(above, bit)];
    while (a != b) {
      const u32 child = max(a, b);
      b = min(a, b);
      const u32 seen = ATOMIC_MIN(tile->parents + child, b);
      a = seen == child ? b : seen;
    }
  }
}

// Where a cell lies: its unit, and its two pixels' bits in that unit's word.
typedef struct {
  u32 unit;
  u32 first;
  u32 second;
} Cell;

FUNCTION Cell cell_at(u32 index) {
  Cell cell;
  if (index < LEFT_CELLS) {
    const bool below = index >= BOTTOM_CELLS;
    const u32 x = 2 * (index % BOTTOM_CELLS);
    cell.unit = x / UNIT_WIDTH + (below ? TILE_UNITS - UNITS_ACROSS : 0);
    cell.first = 1u << (x % UNIT_WIDTH + (below ? 16 : 0));
    cell.second = cell.first << 1;
  } else {
    const bool right = index >= RIGHT_CELLS;
    cell.unit =
        (index - LEFT_CELLS) % (RIGHT_CELLS - LEFT_CELLS) * UNITS_ACROSS + (right ? UNITS_ACROSS - 1 : 0);
    cell.first = right ? 1u << 15 : 1;
    cell.second = cell.first << 16;
  }
  return cell;
}

// The top of the chain of a cell's weak pixels; 0 if it has none.
FUNCTION u32 top_of_cell(LOCAL const Tile *tile, Cell cell) {
  const u32 weak = tile->weak[cell.unit];
  const u32 columns = columns_of(weak & (cell.first | cell.second));
  return columns == 0
             ? 0
             : tile->tops[run_node(cell.unit, COUNT_BITS(run_starts(weak) & (columns ^ (columns - 1))))];
}

// A cell becomes the root of its component, unless that already has a cell or node 0 as its root.
FUNCTION void claim_component(LOCAL Tile *tile, u32 index) {
  for (u32 node = top_of_cell(tile, cell_at(index)); node >= FIRST_RUN;) {
    const u32 seen = COMPARE_AND_SWAP(tile->parents + node, node, FIRST_CELL + index);
    node = seen == node ? 0 : seen;
  }
}

FUNCTION u32 local_root(LOCAL const Tile *tile, u32 node) {
  for (u32 parent = tile->parents[node]; parent != node; parent = tile->parents[node]) {
    node = tile->parents[parent];
  }
  return node;
}

// The unit's edge pixels in .x and its pending ones in .y. Then comes a byte for each pending run: its root.
FUNCTION uint4 settle_runs(LOCAL const Tile *tile, u32 unit) {
  const u32 weak = tile->weak[unit];
  u32 edges = 0;
  u32 pending = 0;
  u64 roots = 0;
  u32 shift = 0;
  u32 node = run_node(unit, 1);
  for (u32 rest = columns_of(weak); rest != 0; node += TILE_UNITS) {
    const u32 run = lowest_run(rest);
    const u32 root = local_root(tile, tile->tops[node]);
    if (root == 0) {
      edges |= run;
    } else if (root < FIRST_RUN) {
      pending |= run;
      roots |= (u64)(root - FIRST_CELL) << shift;
      shift += 8;
    }
    rest ^= run;
  }
  uint4 record;
  record.x = tile->strong[unit] | (weak & (edges * FIRST_COLUMN));
  record.y = weak & (pending * FIRST_COLUMN);
  record.z = (u32)roots;
  record.w = (u32)(roots >> 32);
  return record;
}

// Which of the cell's pixels are weak or strong, in bits 0 and 1, and above those its root within the tile.
FUNCTION u32 settle_cell(LOCAL const Tile *tile, u32 index) {
  const Cell cell = cell_at(index);
  const u32 pixels = tile->weak[cell.unit] | tile->strong[cell.unit];
  return ((pixels & cell.first) != 0 ? 1 : 0) | ((pixels & cell.second) != 0 ? 2 : 0) |
         (local_root(tile, top_of_cell(tile, cell)) << 2);
}

// Follows store_block. The loops over a tile's units let a work-group of any size do the tile.
FUNCTION void label_tile(LOCAL Tile *tile, GLOBAL uint4 *records, GLOBAL u32 *cells, GLOBAL u32 *parents) {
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
    claim_component(tile, unit);
  }
  BARRIER;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    const u32 index = GROUP_ID * TILE_UNITS + unit;
    records[index] = settle_runs(tile, unit);
    cells[index] = settle_cell(tile, unit);
    parents[index] = node_of_cell(index);
  }
}
