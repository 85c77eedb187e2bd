// The first half of a fused step: rows go from their spectra to b, through the stencil, and back to spectra.
// A work-group takes one slab (see Slabs), with two rows in each complex line. It reads b one row beyond its
// own, and leaves that row's share of the divergence for the columns to add, so slabs share nothing, and r
// and the spectrum are updated in place. Memory bounds the stencil, and instructions the transforms.

enum { SPECTRUM_LOADS = 6 };  // that a thread has under way

FUNCTION bool is_narrow(Lines lines, Slabs slabs) {
  return slabs.kept <= lines.shape.chunks;
}

// The spectrum then gains more from the cache than r does, since a step passes over it four times.
FUNCTION bool is_wide(Lines lines, Slabs slabs) {
  return slabs.kept > lines.shape.chunks * CHUNK / 4;
}

// The frequencies beyond the band.
FUNCTION void clear_lines(Lines lines, Slabs slabs) {
  if (is_narrow(lines, slabs)) {
    for (i32 chunk = LOCAL_ID; chunk < lines.shape.chunks; chunk += GROUP_SIZE) {
      for (i32 line = 0; line < lines.count; ++line) {
        LOCAL float2 *at = lines.values + line * lines.shape.pitch + chunk * CHUNK_PITCH;
        at[0] = at[CHUNK - 1] = FLOAT2(0, 0);
      }
    }
  } else if (slabs.kept <= lines.shape.chunks * CHUNK / 2) {
    clear_all(lines);
  }
  BARRIER;
}

// From two real rows' spectra, side by side in a float4, to their line's values at that frequency and its
// negative. `places` has those two places for each column of the spectrum.
FUNCTION void load_row_spectra(Lines lines, Slabs slabs, GLOBAL const u32 *RESTRICT places,
                               GLOBAL const float4 *spectrum) {
  const i32 items = slabs.lines * slabs.kept;
  for (i32 first = LOCAL_ID; first < items; first += SPECTRUM_LOADS * GROUP_SIZE) {
    float4 pairs[SPECTRUM_LOADS];
    u32 both[SPECTRUM_LOADS];
    UNROLL for (i32 i = 0; i < SPECTRUM_LOADS; ++i) {
      const u32 item = first + i * GROUP_SIZE;
      const u32 column = MUL_HI(item, slabs.per_slab);
      const u32 line = item - column * slabs.lines;
      if (item < items) {
        pairs[i] = LOAD_WITH(KEEP_NONE(), spectrum + (column * slabs.pitch + line));
        both[i] = places[column] + line * lines.shape.pitch * 0x10001u;
      }
    }
    UNROLL for (i32 i = 0; i < SPECTRUM_LOADS; ++i) {
      if (first + i * GROUP_SIZE < items) {
        lines.values[both[i] >> 16] = FLOAT2(pairs[i].x + pairs[i].w, pairs[i].z - pairs[i].y);
        lines.values[both[i] & 0xffff] = FLOAT2(pairs[i].x - pairs[i].w, pairs[i].z + pairs[i].y);
      }
    }
  }
  BARRIER;
}

// The reverse, which leaves twice the spectra.
FUNCTION void store_row_spectra(Lines lines, Slabs slabs, GLOBAL const u32 *RESTRICT places,
                                GLOBAL float4 *spectrum) {
  UNROLL_BY_4 for (u32 item = LOCAL_ID; item < slabs.lines * slabs.kept; item += GROUP_SIZE) {
    const u32 column = MUL_HI(item, slabs.per_slab);
    const u32 line = item - column * slabs.lines;
    const u32 both = places[column] + line * lines.shape.pitch * 0x10001u;
    const float2 z = lines.values[both & 0xffff];
    const float2 mirror = lines.values[both >> 16];
    spectrum[column * slabs.pitch + line] =
        FLOAT4(z.x + mirror.x, z.y - mirror.y, z.y + mirror.y, mirror.x - z.x);
  }
}

FUNCTION void store_noise(Lines lines, i32 rows, GLOBAL float *RESTRICT noise) {
  const i32 width = lines.shape.chunks * CHUNK;
  for (i32 x = LOCAL_ID; x < width; x += GROUP_SIZE) {
    for (i32 row = 0; row < rows; row += 2) {
      const float2 b = lines.values[row / 2 * lines.shape.pitch + line_place(x)];
      noise[row * width + x] = b.x;
      if (row + 1 < rows) {
        noise[(row + 1) * width + x] = b.y;
      }
    }
  }
}

// Memory would idle during the transforms. More rows would push r out of the cache, if it is kept there.
FUNCTION void prefetch_pixels(Lines lines, Slabs slabs, Slab slab) {
  const i32 quads = lines.shape.chunks * (CHUNK / 4);
  if (LOCAL_ID < (is_wide(lines, slabs) ? slab.rows : slab.rows / 3)) {
    PREFETCH(slab.u0 + (slab.top + LOCAL_ID) * quads, quads);
  }
}

// Takes the lines, as load_row_spectra left them, to b.
FUNCTION void invert_rows(Lines lines, Slabs slabs) {
  if (is_narrow(lines, slabs)) {
    transform_chunks(lines, FROM_CHUNK_ENDS);
  } else {
    transform_chunks(lines, WHOLE_CHUNKS);
  }
  join_chunks(lines);
}

FUNCTION void transform_rows(Lines lines, Slabs slabs, GLOBAL const u32 *RESTRICT places,
                             GLOBAL float4 *spectrum) {
  split_into_chunks(lines);
  if (is_narrow(lines, slabs)) {
    transform_chunks(lines, TO_CHUNK_ENDS);
  } else {
    transform_chunks(lines, WHOLE_CHUNKS);
  }
  store_row_spectra(lines, slabs, places, spectrum);
}

// Of this work-group. Its borders follow the lines in local memory.
FUNCTION Slab own_slab(GLOBAL const float4 *u0, GLOBAL float4 *r, SolveGrid grid, Slabs slabs, Lines lines) {
  const u32 plane = GROUP_ID / slabs.count;
  Slab slab;
  slab.top = GROUP_ID % slabs.count * (2 * slabs.lines - 1);
  slab.rows = min(2 * slabs.lines - 1, grid.height - slab.top);
  slab.u0 = u0 + plane * grid.height * (grid.width >> 2);
  slab.r = r + (plane * grid.height + slab.top) * (grid.width >> 1);
  slab.borders = lines.values + lines.count * lines.shape.pitch;
  slab.is_first_step = false;
  slab.caching = is_wide(lines, slabs) ? KEEP_LITTLE() : KEEP_MUCH();
  return slab;
}

FUNCTION u32 own_place_in_spectrum(Slabs slabs) {
  return GROUP_ID / slabs.count * slabs.kept * slabs.pitch + GROUP_ID % slabs.count * slabs.lines;
}

// `mode` is one of the ROWS_ values.
ROW_KERNEL void fused_rows(GLOBAL const float4 *RESTRICT u0, GLOBAL float4 *r, GLOBAL float4 *spectrum,
                           GLOBAL float *RESTRICT noise, GLOBAL const float2 *RESTRICT roots,
                           GLOBAL const u32 *RESTRICT places, SolveGrid grid, Slabs slabs, LineShape shape,
                           float beta, float relaxation, i32 mode LAST_PARAMETER_LOCAL(float2, memory)) {
  DECLARE_LOCAL(float2, memory);
  const Lines lines = {memory, roots, shape, slabs.lines};
  Slab slab = own_slab(u0, r, grid, slabs, lines);
  slab.is_first_step = mode == ROWS_FIRST_STEP;
  spectrum += own_place_in_spectrum(slabs);

  if (slab.is_first_step) {
    clear_all(lines);
    BARRIER;
  } else {
    clear_lines(lines, slabs);
  }
  AWAIT_EARLIER_KERNELS;
  if (!slab.is_first_step) {
    load_row_spectra(lines, slabs, places, spectrum);
    if (mode == ROWS_STEP) {
      prefetch_pixels(lines, slabs, slab);
    }
    invert_rows(lines, slabs);
  }
  if (mode == ROWS_NOISE) {
    store_noise(lines, slab.rows, noise + (GROUP_ID / slabs.count * grid.height + slab.top) * grid.width);
    return;
  }
  open_borders(lines, slabs, slab.borders);
  for (i32 quad = LOCAL_ID; quad < count_teams(lines) * TEAM_SIZE; quad += GROUP_SIZE) {
    walk_quad(lines, slab, grid, quad, beta, relaxation);
  }
  close_borders(lines, slabs, slab.borders);
  transform_rows(lines, slabs, places, spectrum);
}
