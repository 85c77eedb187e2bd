// A whole LSTM layer. A work-group takes PLAIN_SEQUENCES sequences through all their steps, and a thread
// computes a cell's four gates for all of them, so each word of weights serves that many dot products. Local
// memory holds the cells' states and two copies of [input, last output], word by word, which swap at each
// step. Bound by dot products.

// `table` has, for each word of depth and each cell, the four gates' weights; then biases; then scales.
FUNCTION void step_cell(LstmLayer layer, GLOBAL const int4 *table, i32 cell, LOCAL const int4 *vectors,
                        LOCAL float *states, LOCAL i8 *next) {
  const i32 words = layer.depth / 4;
  int4 sums[PLAIN_SEQUENCES];
  UNROLL for (i32 i = 0; i < PLAIN_SEQUENCES; ++i) {
    sums[i] = table[words * layer.cells + cell];
  }
#pragma unroll 4
  for (i32 word = 0; word < words; ++word) {
    const int4 weights = table[word * layer.cells + cell];
    const int4 low = vectors[2 * word];
    const int4 high = vectors[2 * word + 1];
    const i32 values[PLAIN_SEQUENCES] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    UNROLL for (i32 i = 0; i < PLAIN_SEQUENCES; ++i) {
      sums[i] = INT4(DOT4(values[i], weights.x, sums[i].x), DOT4(values[i], weights.y, sums[i].y),
                     DOT4(values[i], weights.z, sums[i].z), DOT4(values[i], weights.w, sums[i].w));
    }
  }
  const float4 scales = as_float4(table[(words + 1) * layer.cells + cell]);
  const i32 at = layer.inputs + cell;
  UNROLL for (i32 i = 0; i < PLAIN_SEQUENCES; ++i) {
    float state = states[i * layer.cells + cell];
    next[(at / 4 * PLAIN_SEQUENCES + i) * 4 + at % 4] = (i8)update_cell(sums[i], scales, &state);
    states[i * layer.cells + cell] = state;
  }
}

FUNCTION void load_inputs(LstmLayer layer, LOCAL const Sequence *sequences, i32 time,
                          GLOBAL const i32 *inputs, LOCAL i32 *vectors) {
  const i32 words = layer.inputs / 4;
  for (i32 index = LOCAL_ID; index < words * PLAIN_SEQUENCES; index += GROUP_SIZE) {
    const i32 place = input_place(layer, sequences[index % PLAIN_SEQUENCES], time);
    vectors[index] = place < 0 ? 0 : inputs[place * words + index / PLAIN_SEQUENCES];
  }
}

FUNCTION void store_outputs(LstmLayer layer, LOCAL const Sequence *sequences, i32 time,
                            LOCAL const i32 *vectors, GLOBAL i32 *outputs) {
  const i32 words = layer.cells / 4;
  for (i32 index = LOCAL_ID; index < words * PLAIN_SEQUENCES; index += GROUP_SIZE) {
    const i32 i = index % PLAIN_SEQUENCES;
    const i32 place = output_place(layer, sequences[i], GROUP_ID * PLAIN_SEQUENCES + i, time);
    if (place >= 0) {
      outputs[place * words + index / PLAIN_SEQUENCES] = vectors[layer.inputs / 4 * PLAIN_SEQUENCES + index];
    }
  }
}

KERNEL void run_lstm(LstmLayer layer, GLOBAL const int4 *RESTRICT tables, i32 place,
                     GLOBAL const Strip *RESTRICT strips, GLOBAL const i32 *RESTRICT inputs,
                     GLOBAL i32 *RESTRICT outputs, LOCAL int4 *memory) {
  GROUP_SHARED Sequence sequences[PLAIN_SEQUENCES];
  const i32 copy_words = layer.depth / 4 * PLAIN_SEQUENCES;
  LOCAL i32 *vectors = (LOCAL i32 *)memory;
  LOCAL float *states = (LOCAL float *)(vectors + 2 * copy_words);
  for (i32 index = LOCAL_ID; index < PLAIN_SEQUENCES; index += GROUP_SIZE) {
    sequences[index] = sequence_at(layer, strips, GROUP_ID * PLAIN_SEQUENCES + index);
  }
  for (i32 index = LOCAL_ID; index < 2 * copy_words + layer.cells * PLAIN_SEQUENCES; index += GROUP_SIZE) {
    vectors[index] = 0;
  }
  BARRIER;
  load_inputs(layer, sequences, 0, inputs, vectors);
  BARRIER;
  const i32 longest = sequence_at(layer, strips, GROUP_ID * PLAIN_SEQUENCES).length;
  for (i32 time = 0; time < longest; ++time) {
    LOCAL i32 *next = vectors + (~time & 1) * copy_words;
    load_inputs(layer, sequences, time + 1, inputs, next);
    for (i32 cell = LOCAL_ID; cell < layer.cells; cell += GROUP_SIZE) {
      step_cell(layer, tables + place, cell, memory + (time & 1) * (copy_words / 4), states,
                (LOCAL i8 *)next);
    }
    BARRIER;
    store_outputs(layer, sequences, time, next, outputs);
  }
}
