// The second half of a fused step applies the gain to the columns of the spectrum, in local memory. A
// work-group takes one column. What it writes is conjugated, as fused_rows needs it. Instructions bound it,
// or, if the band has few columns, the latency of its passes.

enum { COLUMN_LOADS = 5 };  // that a thread has under way

// G at a frequency of the grid as the fused kernels lay it out. `spectrum` is as for gain_at.
FUNCTION float turned_gain(GLOBAL const float *spectrum, SolveGrid grid, i32 along, i32 across,
                           float strength, float largest_power) {
  if (!grid.turned) {
    return gain_at(spectrum, grid.width / 2 + 1, grid.height, 1, along, across, 0, strength, largest_power);
  }
  // The image's own half spectrum has only half of the frequencies along its x, and P(-k) = P(k).
  const bool negated = 2 * across > grid.height;
  return gain_at(spectrum, grid.height / 2 + 1, grid.width, 1, negated ? grid.height - across : across,
                 negated && along > 0 ? grid.width - along : along, 0, strength, largest_power);
}

FUNCTION i32 column_frequency(GLOBAL const u32 *places, LineShape row, i32 column) {
  const i32 place = places[column] & 0xffff;
  return first_frequency(row, place / CHUNK_PITCH) + place % CHUNK_PITCH * row.chunks;
}

// G over the growth of the transforms, in the order in which fused_columns reads it: by column, quarter of a
// chunk, and chunk. One thread a float4.
KERNEL void fill_fused_gain(GLOBAL const float *RESTRICT spectrum, GLOBAL const u32 *RESTRICT places,
                            SolveGrid grid, Slabs slabs, LineShape row, LineShape shape, float strength,
                            float largest_power, GLOBAL float4 *RESTRICT gain) {
  const i32 column = GLOBAL_ID / shape.chunks / 4;
  if (column >= slabs.kept) {
    return;
  }
  const i32 along = column_frequency(places, row, column);
  const i32 first =
      first_frequency(shape, GLOBAL_ID % shape.chunks) + GLOBAL_ID / shape.chunks % 4 * 4 * shape.chunks;
  const float shrinkage = 0.5f / ((float)grid.width * grid.height);
  float g[4];
  UNROLL for (i32 i = 0; i < 4; ++i) {
    g[i] = shrinkage * turned_gain(spectrum, grid, along, first + i * shape.chunks, strength, largest_power);
  }
  gain[GLOBAL_ID] = FLOAT4(g[0], g[1], g[2], g[3]);
}

// Of the float4 that hold a column's rows.
FUNCTION i32 column_length(Slabs slabs, i32 height) {
  return (height + slabs.count + 1) / 2;
}

// The first row of a slab also gets what the slab above has left for it.
FUNCTION void load_column(LOCAL float2 *values, Slabs slabs, i32 height, GLOBAL const float4 *column) {
  const i32 length = column_length(slabs, height);
  for (i32 first = LOCAL_ID; first < length; first += COLUMN_LOADS * GROUP_SIZE) {
    float4 pairs[COLUMN_LOADS];
    float2 seams[COLUMN_LOADS];
    UNROLL for (i32 i = 0; i < COLUMN_LOADS; ++i) {
      const u32 line = min(first + i * GROUP_SIZE, length - 1);
      pairs[i] = column[line];
      seams[i] = FLOAT2(0, 0);
      if (MUL_HI(line, slabs.per_slab) * slabs.lines == line) {
        seams[i] = ((GLOBAL const float2 *)column)[(line == 0 ? height + slabs.count : 2 * line) - 1];
      }
    }
    UNROLL for (i32 i = 0; i < COLUMN_LOADS; ++i) {
      const i32 line = first + i * GROUP_SIZE;
      const i32 slab = MUL_HI((u32)line, slabs.per_slab);
      const i32 y = 2 * line - slab;
      if (y < height) {
        values[line_place(y)] = FLOAT2(pairs[i].x + seams[i].x, pairs[i].y + seams[i].y);
      }
      if (y + 1 < height && line + 1 != (slab + 1) * slabs.lines) {
        values[line_place(y + 1)] = FLOAT2(pairs[i].z, pairs[i].w);
      }
    }
  }
  GLOBAL_BARRIER;  // other threads will overwrite the seams
}

// It stays in the cache until fused_rows has read it.
FUNCTION void store_column(LOCAL const float2 *values, Slabs slabs, i32 height, GLOBAL float4 *column) {
  UNROLL_BY_4 for (i32 line = LOCAL_ID; line < column_length(slabs, height); line += GROUP_SIZE) {
    const i32 y = 2 * line - MUL_HI((u32)line, slabs.per_slab);
    const float2 upper = values[y < height ? line_place(y) : 0];
    const float2 lower = values[y + 1 < height ? line_place(y + 1) : 0];
    STORE_WITH(KEEP_ALL(), column + line, FLOAT4(upper.x, upper.y, lower.x, lower.y));
  }
}

// The last step there, the gain, and the first step back.
FUNCTION void filter_chunks(Lines lines, GLOBAL const float4 *RESTRICT gain) {
  for (i32 chunk = LOCAL_ID; chunk < lines.shape.chunks; chunk += GROUP_SIZE) {
    LOCAL float2 *at = lines.values + chunk * CHUNK_PITCH;
    float factors[CHUNK];
    float2 v[CHUNK];
    UNROLL for (i32 quarter = 0; quarter < 4; ++quarter) {
      unpack(LOAD_ONCE(gain + (quarter * lines.shape.chunks + chunk)), factors + 4 * quarter);
    }
    UNROLL for (i32 k = 0; k < CHUNK; ++k) {
      v[k] = at[k];
    }
    dft(v, 4, 4);
    UNROLL for (i32 k = 0; k < CHUNK; ++k) {
      v[k] = FLOAT2(v[k].x * factors[k], -v[k].y * factors[k]);
    }
    dft(v, 4, 4);
    UNROLL for (i32 k = 0; k < CHUNK; ++k) {
      at[k] = v[k];
    }
  }
  BARRIER;
}

COLUMN_KERNEL void fused_columns(GLOBAL float4 *spectrum, GLOBAL const float4 *RESTRICT gain,
                                 GLOBAL const float2 *RESTRICT roots, Slabs slabs,
                                 LineShape shape LAST_PARAMETER_LOCAL(float2, memory)) {
  DECLARE_LOCAL(float2, memory);
  const Lines lines = {memory, roots, shape, 1};
  spectrum += GROUP_ID * slabs.pitch;
  gain += GROUP_ID % slabs.kept * 4 * shape.chunks;

  AWAIT_EARLIER_KERNELS;
  load_column(memory, slabs, shape.chunks * CHUNK, spectrum);
  split_into_chunks(lines);
  filter_chunks(lines, gain);
  join_chunks(lines);
  store_column(memory, slabs, shape.chunks * CHUNK, spectrum);
}
