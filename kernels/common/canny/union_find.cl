// Canny's hysteresis in three launches, whatever the image, by union-find over runs of weak pixels.
//   1. A work-group thins a tile into local bit planes and joins the runs inside it. Most are then settled;
//      those of components that have no strong pixel but touch the tile's border stay pending.
//   2. A thread for each pixel along the tiles' top and left borders joins runs across them.
//   3. The pending runs look up their roots, and the bits become bytes.
// A node is a run within one 32-bit word, and node 0 stands for all edge pixels. The dependent loads of the
// look-ups bound the time.

// Roots are linked towards the lower rank. Ranks as good as random keep the trees shallow where the nodes'
// own order would make a chain of a long edge. Node 0 has the lowest.
FUNCTION u32 rank_of(u32 node) {
  return node * 0x9e3779b1u;
}

// `unite` may run beside other calls of itself: halving a path only changes nodes that are no roots.
// `settled_root` is for when all of those have ended.
#define DEFINE_UNION_FIND(find_root, unite, settled_root, SPACE)               \
  FUNCTION u32 find_root(SPACE u32 *parents, u32 node) {                       \
    u32 parent = node == 0 ? 0 : LOAD_SHARED(parents + node);                  \
    while (parent != node && parent != 0) {                                    \
      const u32 grandparent = LOAD_SHARED(parents + parent);                   \
      if (grandparent != parent) {                                             \
        STORE_SHARED(parents + node, grandparent);                             \
      }                                                                        \
      node = parent;                                                           \
      parent = grandparent;                                                    \
    }                                                                          \
    return parent;                                                             \
  }                                                                            \
  FUNCTION void unite(SPACE u32 *parents, u32 a, u32 b) {                      \
    a = find_root(parents, a);                                                 \
    b = find_root(parents, b);                                                 \
    while (a != b) {                                                           \
      const u32 child = rank_of(a) > rank_of(b) ? a : b;                       \
      b ^= a ^ child;                                                          \
      const u32 seen = COMPARE_AND_SWAP(parents + child, child, b);            \
      a = seen == child ? b : seen;                                            \
    }                                                                          \
  }                                                                            \
  FUNCTION u32 settled_root(SPACE const u32 *parents, u32 node) {              \
    for (u32 parent = parents[node]; parent != node; parent = parents[node]) { \
      node = parent;                                                           \
      if (node == 0) {                                                         \
        break;                                                                 \
      }                                                                        \
    }                                                                          \
    return node;                                                               \
  }

DEFINE_UNION_FIND(find_local_root, unite_locally, settled_local_root, LOCAL)
DEFINE_UNION_FIND(find_global_root, unite_globally, settled_global_root, GLOBAL)

FUNCTION i32 lowest_bit(u32 bits) {
  return 31 - (i32)LEADING_ZEROS(bits & (0u - bits));
}

FUNCTION u32 lowest_run(u32 bits) {
  return bits & ~(bits + (bits & (0u - bits)));
}

// Within its tile, the node of the run of `bits` that holds bit x, or else ends just before it.
FUNCTION u32 node_at(u32 unit, u32 bits, i32 x) {
  const i32 start = x - (i32)LEADING_ZEROS((bits & ~(bits << 1)) << (31 - x));
  return 1 + unit * WORD_NODES + (u32)(start >> 1);
}

// The columns x at which a run of `row` and one of `above` first touch, straight or diagonally, within
// columns x - 1 and x. The other two arguments hold each row's pixel x - 1 at bit x.
FUNCTION u32 first_contacts(u32 row, u32 row_before, u32 above, u32 above_before) {
  return (row | row_before) & (above | above_before) & (row | above) & ~(row_before & above_before);
}
