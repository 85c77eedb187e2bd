// In place of fused_columns, where P does not vary along a column, as for a kernel of one row. The gain is
// then g / (1 + g |d|^2), with g its value at the column's frequency 0, which is a convolution with c *
// decay^|y|: one recursion down the column and one up. A thread takes a chunk. Memory bounds it.

// For each column, the decay and c over the growth of the rows' transforms. One thread a column.
KERNEL void fill_decays(GLOBAL const float *RESTRICT spectrum, GLOBAL const u32 *RESTRICT places,
                        SolveGrid grid, Slabs slabs, LineShape row, float strength,
                        GLOBAL float2 *RESTRICT decays) {
  if (GLOBAL_ID >= slabs.kept) {
    return;
  }
  const i32 along = column_frequency(places, row, GLOBAL_ID);
  // At the origin, gain_at gives 0 in place of the limit.
  const float g =
      along == 0 ? strength * spectrum[0] : turned_gain(spectrum, grid, along, 0, strength, INFINITY);
  const float root = sqrt(1 + 4 * g);
  decays[GLOBAL_ID] = FLOAT2(2 * g / (1 + 2 * g + root), g / (root * 2 * grid.width));
}

FUNCTION float2 decayed_plus(float2 sum, float decay, float2 value) {
  return FLOAT2(sum.x * decay + value.x, sum.y * decay + value.y);
}

// What each chunk alone sends down to the next, and up to the one before.
FUNCTION void sum_chunks(LOCAL const float2 *values, i32 chunks, float decay, LOCAL float2 *sent) {
  for (i32 chunk = LOCAL_ID; chunk < chunks; chunk += GROUP_SIZE) {
    LOCAL const float2 *at = values + chunk * CHUNK_PITCH;
    float2 down = FLOAT2(0, 0);
    float2 up = FLOAT2(0, 0);
    UNROLL for (i32 k = 0; k < CHUNK; ++k) {
      down = decayed_plus(down, decay, at[k]);
      up = decayed_plus(up, decay, at[CHUNK - 1 - k]);
    }
    sent[chunk] = down;
    sent[chunks + chunk] = up;
  }
  BARRIER;
}

FUNCTION void recurse_chunks(LOCAL float2 *values, i32 chunks, float decay, float factor,
                             LOCAL const float2 *sent) {
  const float negligible = 1e-8f;
  float chunk_decay = decay;
  UNROLL for (i32 i = 0; i < CHUNK_BITS; ++i) {
    chunk_decay *= chunk_decay;
  }
  for (i32 chunk = LOCAL_ID; chunk < chunks; chunk += GROUP_SIZE) {
    float2 down = FLOAT2(0, 0);
    float2 up = FLOAT2(0, 0);
    i32 above = chunk;
    i32 below = chunk;
    for (float weight = 1; weight > negligible; weight *= chunk_decay) {
      above = previous_index(above, chunks);
      below = next_index(below, chunks);
      down = decayed_plus(sent[above], weight, down);
      up = decayed_plus(sent[chunks + below], weight, up);
    }
    LOCAL float2 *at = values + chunk * CHUNK_PITCH;
    float2 v[CHUNK];
    float2 from_above[CHUNK];
    UNROLL for (i32 k = 0; k < CHUNK; ++k) {
      v[k] = at[k];
      down = from_above[k] = decayed_plus(down, decay, v[k]);
    }
    UNROLL for (i32 k = CHUNK - 1; k >= 0; --k) {
      const float2 sum = decayed_plus(up, decay, from_above[k]);
      at[k] = FLOAT2(factor * sum.x, -factor * sum.y);
      up = decayed_plus(up, decay, v[k]);
    }
  }
  BARRIER;
}

// The local memory holds the column, and then two values a chunk.
COLUMN_KERNEL void recursive_columns(GLOBAL float4 *spectrum, GLOBAL const float2 *RESTRICT decays,
                                     Slabs slabs, LineShape shape LAST_PARAMETER_LOCAL(float2, memory)) {
  DECLARE_LOCAL(float2, memory);
  spectrum += GROUP_ID * slabs.pitch;

  AWAIT_EARLIER_KERNELS;
  const float2 decay = decays[GROUP_ID % slabs.kept];
  load_column(memory, slabs, shape.chunks * CHUNK, spectrum);
  sum_chunks(memory, shape.chunks, decay.x, memory + shape.pitch);
  recurse_chunks(memory, shape.chunks, decay.x, decay.y, memory + shape.pitch);
  store_column(memory, slabs, shape.chunks * CHUNK, spectrum);
}
