// The stencil of a fused step. It replaces b, in a slab's lines, by D^T (2p - s), and updates r.
// A thread walks down a quad of four columns, with the next two rows of u0 and r on their way from memory.
// Within a team, quads pass their edges on in registers; between teams, through local memory.

typedef struct {
  GLOBAL const float4 *u0;  // of the whole plane
  GLOBAL float4 *r;         // of the slab: for each row, the x components and then the y components
  LOCAL float2 *borders;  // for each team and line, what crosses its right border: b inwards, then q outwards
  i32 top;
  i32 rows;
  bool is_first_step;
  Caching caching;  // of r
} Slab;

// r in one row of a quad.
typedef struct {
  float4 x;
  float4 y;
} QuadState;

// u0 in one row of a quad.
typedef struct {
  float4 own;
  float right;  // only at the end of a team
} QuadPixels;

typedef struct {
  GLOBAL const float4 *u0;
  GLOBAL float4 *r;
  LOCAL float2 *values;
  LOCAL float2 *borders;
  i32 to_right;  // quads
  bool works;    // or only makes up the last team's number
  bool starts_team;
  bool ends_team;
  float pad[4];  // as for project
  QuadPixels pixels;
  float q_above[4];
  float2 b[4];  // the line that comes next
} Walker;

FUNCTION void unpack(float4 quad, float *values) {
  values[0] = quad.x;
  values[1] = quad.y;
  values[2] = quad.z;
  values[3] = quad.w;
}

FUNCTION void fetch_pixels(const Walker *walker, Slab slab, SolveGrid grid, i32 row, QuadPixels *pixels) {
  GLOBAL const float4 *at =
      walker->u0 + (slab.top + row == grid.height ? 0 : slab.top + row) * (grid.width >> 2);
  if (row <= slab.rows && walker->works) {
    pixels->own = LOAD_ONCE(at);
  }
  if (row <= slab.rows && walker->ends_team) {
    pixels->right = LOAD_ONCE((GLOBAL const float *)(at + walker->to_right));
  }
}

FUNCTION void fetch_state(const Walker *walker, Slab slab, SolveGrid grid, i32 row, QuadState *state) {
  GLOBAL const float4 *at = walker->r + row * (grid.width >> 1);
  state->x = state->y = FLOAT4(0, 0, 0, 0);
  if (row < slab.rows && walker->works && !slab.is_first_step) {
    state->x = LOAD_WITH(slab.caching, at);
    state->y = LOAD_WITH(slab.caching, at + (grid.width >> 2));
  }
}

FUNCTION void store_state(const Walker *walker, Slab slab, SolveGrid grid, i32 row, QuadState state) {
  GLOBAL float4 *at = walker->r + row * (grid.width >> 1);
  if (row < slab.rows && walker->works) {
    STORE_WITH(slab.caching, at, state.x);
    STORE_WITH(slab.caching, at + (grid.width >> 2), state.y);
  }
}

FUNCTION Walker place_walker(Lines lines, Slab slab, SolveGrid grid, i32 quad) {
  const i32 quads = grid.width >> 2;
  Walker walker;
  walker.u0 = slab.u0 + quad;
  walker.r = slab.r + quad;
  walker.values = lines.values + line_place(4 * quad);
  walker.borders = slab.borders + (u32)quad / TEAM_SIZE * lines.count;
  walker.to_right = quad + 1 == quads ? -quad : 1;
  walker.works = quad < quads;
  walker.starts_team = (u32)quad % TEAM_SIZE == 0;
  walker.ends_team = walker.works && (u32)(quad + walker.to_right) % TEAM_SIZE == 0;
  walker.pixels.own = FLOAT4(0, 0, 0, 0);
  walker.pixels.right = 0;
  UNROLL for (i32 i = 0; i < 4; ++i) {
    walker.pad[i] = (u32)(4 * quad + i - grid.left) < (u32)grid.inside_width ? 1 : INFINITY;
    walker.q_above[i] = 0;
    walker.b[i] = walker.works ? walker.values[i] : FLOAT2(0, 0);
  }
  return walker;
}

// One row of a quad: first b, and then the divergence; at index 4, what crosses the team's border.
typedef struct {
  float at[5];
} QuadRow;

// The row after the slab's last gets only what comes from above.
FUNCTION void walk_row(Walker *walker, Slab slab, SolveGrid grid, i32 row, QuadState *state,
                       QuadPixels pixels_below, QuadRow *values, QuadRow b_below, float beta,
                       float relaxation) {
  if (row >= slab.rows) {
    UNROLL for (i32 i = 0; i < 4; ++i) {
      values->at[i] = walker->q_above[i];
      walker->q_above[i] = 0;
    }
    values->at[4] = 0;
    return;
  }
  float rx[4];
  float ry[4];
  float u0[5];
  float u0_below[4];
  unpack(state->x, rx);
  unpack(state->y, ry);
  unpack(walker->pixels.own, u0);
  unpack(pixels_below.own, u0_below);
  QuadRow b = *values;
  const float b_in_team = FROM_NEXT_IN_TEAM(b.at[0]);
  const float u0_in_team = FROM_NEXT_IN_TEAM(u0[0]);
  b.at[4] = walker->ends_team ? b.at[4] : b_in_team;
  u0[4] = walker->ends_team ? walker->pixels.right : u0_in_team;
  const float outside = (u32)(slab.top + row - grid.top) < (u32)grid.inside_height ? 0 : INFINITY;
  float q_left = -0.0f;
  UNROLL for (i32 i = 0; i < 4; ++i) {
    const Vector du0 = vector(u0[i + 1] - u0[i], u0_below[i] - u0[i], 0);
    const Vector db = vector(b.at[i + 1] - b.at[i], b_below.at[i] - b.at[i], 0);
    const Projection here =
        project(vector(rx[i], ry[i], 0), du0, db, walker->pad[i] + outside, false, beta, relaxation);
    values->at[i] = (q_left - here.q.x) + (walker->q_above[i] - here.q.y);
    q_left = here.q.x;
    rx[i] = here.r.x;
    ry[i] = here.r.y;
    walker->q_above[i] = here.q.y;
  }
  const float q_in_team = FROM_PREVIOUS_IN_TEAM(q_left);
  values->at[0] += walker->starts_team ? 0 : q_in_team;
  values->at[4] = q_left;
  walker->pixels = pixels_below;
  state->x = FLOAT4(rx[0], rx[1], rx[2], rx[3]);
  state->y = FLOAT4(ry[0], ry[1], ry[2], ry[3]);
}

// A line's two rows, and the row below them.
typedef struct {
  QuadRow upper;
  QuadRow lower;
  QuadRow below;
} QuadLine;

FUNCTION QuadLine read_line(Walker *walker, Lines lines, i32 line) {
  QuadLine rows;
  UNROLL for (i32 i = 0; i < 4; ++i) {
    rows.upper.at[i] = walker->b[i].x;
    rows.lower.at[i] = walker->b[i].y;
    if (walker->works && line + 1 < lines.count) {
      walker->b[i] = walker->values[(line + 1) * lines.shape.pitch + i];
    }
    rows.below.at[i] = walker->b[i].x;
  }
  const float2 border = walker->ends_team ? walker->borders[line] : FLOAT2(0, 0);
  rows.upper.at[4] = border.x;
  rows.lower.at[4] = border.y;
  rows.below.at[4] = 0;
  return rows;
}

FUNCTION void write_line(const Walker *walker, Lines lines, i32 line, QuadLine rows) {
  UNROLL for (i32 i = 0; i < 4; ++i) {
    if (walker->works) {
      walker->values[line * lines.shape.pitch + i] = FLOAT2(rows.upper.at[i], rows.lower.at[i]);
    }
  }
  if (walker->ends_team) {
    walker->borders[line] = FLOAT2(rows.upper.at[4], rows.lower.at[4]);
  }
}

FUNCTION void walk_quad(Lines lines, Slab slab, SolveGrid grid, i32 quad, float beta, float relaxation) {
  Walker walker = place_walker(lines, slab, grid, quad);
  QuadPixels pixels[2] = {walker.pixels, walker.pixels};
  QuadState states[2];
  fetch_pixels(&walker, slab, grid, 0, &walker.pixels);
  UNROLL for (i32 i = 0; i < 2; ++i) {
    fetch_pixels(&walker, slab, grid, i + 1, pixels + i);
    fetch_state(&walker, slab, grid, i, states + i);
  }
  for (i32 line = 0; line < lines.count; ++line) {
    QuadLine rows = read_line(&walker, lines, line);
    UNROLL for (i32 i = 0; i < 2; ++i) {
      const i32 row = 2 * line + i;
      walk_row(&walker, slab, grid, row, states + i, pixels[i], i == 0 ? &rows.upper : &rows.lower,
               i == 0 ? rows.lower : rows.below, beta, relaxation);
      store_state(&walker, slab, grid, row, states[i]);
      fetch_pixels(&walker, slab, grid, row + 3, pixels + i);
      fetch_state(&walker, slab, grid, row + 2, states + i);
    }
    write_line(&walker, lines, line, rows);
  }
}

FUNCTION i32 count_teams(Lines lines) {
  return (u32)(lines.shape.chunks * (CHUNK / 4) + TEAM_SIZE - 1) / TEAM_SIZE;
}

// The pixel just beyond a border.
FUNCTION LOCAL float2 *beyond_border(Lines lines, Slabs slabs, u32 border) {
  const i32 team = MUL_HI(border, slabs.per_slab);
  const i32 x = team + 1 == count_teams(lines) ? 0 : 4 * TEAM_SIZE * (team + 1);
  return lines.values + (border - team * lines.count) * lines.shape.pitch + line_place(x);
}

FUNCTION void open_borders(Lines lines, Slabs slabs, LOCAL float2 *borders) {
  for (i32 border = LOCAL_ID; border < count_teams(lines) * lines.count; border += GROUP_SIZE) {
    borders[border] = *beyond_border(lines, slabs, border);
  }
  BARRIER;
}

FUNCTION void close_borders(Lines lines, Slabs slabs, LOCAL const float2 *borders) {
  BARRIER;
  for (i32 border = LOCAL_ID; border < count_teams(lines) * lines.count; border += GROUP_SIZE) {
    LOCAL float2 *at = beyond_border(lines, slabs, border);
    *at = plus(*at, borders[border]);
  }
  BARRIER;
}
