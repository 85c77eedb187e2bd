// One LSTM cell's arithmetic, and where a layer's sequences lie. No product may be fused with a sum.
#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#endif

FUNCTION float fast_tanh(float x) {
  const float a = fmin(fabs(x), TANH_REACH);
  float root = MULTIPLY(a, TANH_T4) + TANH_T3;
  root = MULTIPLY(a, root) + TANH_T2;
  root = MULTIPLY(a, root) + TANH_T1;
  root = MULTIPLY(a, root) + 1.0f;
  root = MULTIPLY(root, root);
  root = MULTIPLY(root, root);
  return copysign(1.0f - MULTIPLY(root, root), x);
}

FUNCTION float activation(i32 sum, float scale) {
  return fast_tanh(MULTIPLY((float)sum, scale));
}

FUNCTION i32 nearest_product(float a, float b) {
  return (i32)rint(MULTIPLY(a, b));
}

// Updates the state and returns the output. The sigmoid gates are computed at twice their value.
FUNCTION i32 update_cell(int4 sums, float4 scales, float *state) {
  const float added = MULTIPLY(activation(sums.y, scales.y) + 1.0f, activation(sums.x, scales.x));
  const float kept = MULTIPLY(activation(sums.z, scales.z) + 1.0f, *state);
  *state = fmin(fmax(MULTIPLY(added + kept, 0.5f), -LARGEST_STATE), LARGEST_STATE);
  return nearest_product(MULTIPLY(activation(sums.w, scales.w) + 1.0f, LARGEST_OUTPUT / 2),
                         fast_tanh(*state));
}

// Where a sequence's vectors are among all, in the order in which the layer takes them.
typedef struct {
  i32 first;
  i32 length;  // 0 past the last sequence
} Sequence;

FUNCTION Sequence sequence_at(LstmLayer layer, GLOBAL const Strip *strips, i32 index) {
  Sequence sequence = {0, 0};
  if (index < layer.sequences) {
    const bool is_column = layer.column_rows > 0;
    sequence.length = is_column ? layer.column_rows : strips[index].steps;
    sequence.first = is_column ? index * layer.column_rows : strips[index].first_step;
    sequence.first += layer.reversed ? sequence.length - 1 : 0;
  }
  return sequence;
}

// The vector that is read at `time`; -1 for none.
FUNCTION i32 input_place(LstmLayer layer, Sequence sequence, i32 time) {
  return time >= sequence.length ? -1 : sequence.first + (layer.reversed ? -time : time);
}

// Where the output of `time` is kept; -1 for nowhere.
FUNCTION i32 output_place(LstmLayer layer, Sequence sequence, i32 index, i32 time) {
  if (layer.column_rows > 0) {
    return time + 1 == sequence.length ? index : -1;
  }
  return input_place(layer, sequence, time);
}
