// The last layer: a thread scores every label for one step, CELL_BLOCK at a time, and keeps the best. All
// threads read the same weights. The table has them row by row, then the biases, the scales and the mask.
// `logits` is scratch memory, label by label. Bound by dot products.
KERNEL void pick_labels(GLOBAL const int4 *RESTRICT inputs, i32 input_count,
                        GLOBAL const int4 *RESTRICT tables, i32 place, i32 label_count, i32 blank,
                        i32 step_count, GLOBAL i16 *logits, GLOBAL Step *RESTRICT steps) {
  const i32 step = GLOBAL_ID;
  if (step >= step_count) {
    return;
  }
  GLOBAL const int4 *table = tables + place;
  const i32 quads = input_count / 16;
  GLOBAL const i32 *bias = (GLOBAL const i32 *)(table + label_count * quads);
  GLOBAL const float *scales = (GLOBAL const float *)(bias + label_count);
  GLOBAL const i32 *masked = bias + 2 * label_count;
  i32 first = -0x7FFFFFFF;
  i32 first_masked = first;
  i32 second = first;
  i32 third = first;
  for (i32 block = 0; block < label_count; block += CELL_BLOCK) {
    i32 sums[CELL_BLOCK];
    UNROLL for (i32 i = 0; i < CELL_BLOCK; ++i) {
      sums[i] = bias[block + i];
    }
    for (i32 quad = 0; quad < quads; ++quad) {
      const int4 input = inputs[step * quads + quad];
      UNROLL for (i32 i = 0; i < CELL_BLOCK; ++i) {
        const int4 weights = table[(block + i) * quads + quad];
        sums[i] = DOT4(input.y, weights.y, DOT4(input.x, weights.x, sums[i]));
        sums[i] = DOT4(input.w, weights.w, DOT4(input.z, weights.z, sums[i]));
      }
    }
    UNROLL for (i32 i = 0; i < CELL_BLOCK; ++i) {
      const float real_logit = MULTIPLY((float)sums[i], scales[block + i]);
      const i32 logit = (i32)rint(fmin(fmax(real_logit, -LARGEST_LOGIT), LARGEST_LOGIT));
      const i32 own_key = label_key(logit, block + i);
      const bool is_masked = masked[block + i] != 0;
      const i32 key = is_masked || block + i == blank ? -0x7FFFFFFF : own_key;
      first_masked = is_masked ? max(first_masked, own_key) : first_masked;
      logits[(block + i) * step_count + step] = (i16)logit;
      third = max(third, min(second, key));
      second = max(second, min(first, key));
      first = max(first, key);
    }
  }
  const i32 blank_logit = logits[blank * step_count + step];
  third = max(third, first_masked);
  const i32 top = max(blank_logit, max(first, third) >> 16);
  i32 weights = -rough_weight(top - blank_logit);
  for (i32 label = 0; label < label_count; ++label) {
    weights += rough_weight(top - logits[label * step_count + step]);
  }
  steps[step] = make_step(first, second, third, blank_logit, top, weights);
}
