// A whole LSTM layer on the int8 tensor cores. A block takes TENSOR_SEQUENCES sequences through all their
// steps, with one barrier a step. A warp owns one or two tiles of TENSOR_CELLS cells; the weights are the
// left operand, laid out so that a thread ends with all four gates of a cell, whose state stays in its
// registers. Shared memory holds as many weights as fit and two copies of [input, last output]. Bound by the
// activations and by reading the weights from shared memory, about equally.

constexpr int kWarp = 32;
static_assert(TENSOR_SEQUENCES == 16, "a thread moves 16 bytes, so a block moves a byte a thread of each");
constexpr int kHalves = TENSOR_SEQUENCES / 8;  // one product takes eight sequences

// sums += a b for 16 x 32 weights and 32 x 8 values.
FUNCTION void multiply_tile(int4 &sums, int4 a, int2 b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums.x), "+r"(sums.y), "+r"(sums.z), "+r"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  const auto quarter = [](int &even, int &odd, int weights, int values) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(even), "+r"(odd)
        : "r"(weights), "r"(values));
  };
  quarter(sums.x, sums.y, a.x, b.x);
  quarter(sums.z, sums.w, a.y, b.x);
  quarter(sums.x, sums.y, a.z, b.y);
  quarter(sums.z, sums.w, a.w, b.y);
#endif
}

// For one cell and two neighbouring sequences in each half: the candidate and input gates, then the other
// two.
struct GateSums {
  int4 pairs[kHalves][2];
};

FUNCTION GateSums sum_gates(LstmLayer layer, const int4 *weights, const char *values, int4 bias) {
  GateSums sums;
  UNROLL for (auto &half : sums.pairs) {
    half[0] = {bias.x, bias.x, bias.y, bias.y};
    half[1] = {bias.z, bias.z, bias.w, bias.w};
  }
#pragma unroll 2
  for (int k = 0; k < layer.depth; k += TENSOR_DEPTH, weights += 2 * kWarp) {
    const int4 first = weights[0];
    const int4 second = weights[kWarp];
    UNROLL for (int half = 0; half < kHalves; ++half) {
      const int2 operand = *reinterpret_cast<const int2 *>(values + 8 * half * layer.row_stride + k);
      multiply_tile(sums.pairs[half][0], first, operand);
      multiply_tile(sums.pairs[half][1], second, operand);
    }
  }
  return sums;
}

// A thread's part in moving vectors between global and shared memory: 16 bytes at a time, of one sequence.
struct Carrier {
  Sequence sequence;
  int index;  // of the sequence, among all
  int row;    // where its vector begins in a copy
  int at;     // in the vector

  __device__ Carrier(LstmLayer layer, const Strip *strips, unsigned thread)
      : index(blockIdx.x * TENSOR_SEQUENCES + thread % TENSOR_SEQUENCES),
        row(thread % TENSOR_SEQUENCES * layer.row_stride),
        at(thread / TENSOR_SEQUENCES * 16) {
    sequence = sequence_at(layer, strips, index);
  }
};

// The copies end at the next wait_for_inputs().
FUNCTION void fetch_inputs(LstmLayer layer, const Carrier &carrier, int time, const char *inputs,
                           char *vectors) {
  if (carrier.at < layer.inputs && time < carrier.sequence.length) {
    const char *input = inputs + input_place(layer, carrier.sequence, time) * layer.inputs;
#pragma unroll 1
    for (int at = carrier.at; at < layer.inputs; at += blockDim.x) {
      __pipeline_memcpy_async(vectors + carrier.row + at, input + at, 16);
    }
    __pipeline_commit();
  }
}

FUNCTION void wait_for_inputs() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

FUNCTION void store_outputs(LstmLayer layer, const Carrier &carrier, int time, const char *vectors,
                            char *outputs) {
  // By the last threads, since the first ones fetch.
  if (const int at = blockDim.x - 16 - carrier.at; at < layer.cells) {
    if (const int place = output_place(layer, carrier.sequence, carrier.index, time); place >= 0) {
      *reinterpret_cast<int4 *>(outputs + place * layer.cells + at) =
          *reinterpret_cast<const int4 *>(vectors + carrier.row + layer.inputs + at);
    }
  }
}

template <int kTiles>
FUNCTION void run_steps(LstmLayer layer, const int4 *table, const int4 *resident, const Carrier &carrier,
                        int longest, const char *inputs, char *vectors, char *outputs) {
  const int lane = threadIdx.x % kWarp;
  const int cell_quads = layer.depth / 4;
  const int first_cell = threadIdx.x / kWarp * TENSOR_CELLS;
  const int tile_step = blockDim.x / kWarp * TENSOR_CELLS;
  int4 bias[kTiles];
  float4 scales[kTiles];
  UNROLL for (int tile = 0; tile < kTiles; ++tile) {
    const int4 *own = table + layer.cells * cell_quads + first_cell + tile * tile_step + lane / 4;
    bias[tile] = *own;
    scales[tile] = *reinterpret_cast<const float4 *>(own + layer.cells);
  }
  const int read_at = lane / 4 * layer.row_stride + lane % 4 * 8;
  const int write_at = lane % 4 * 2 * layer.row_stride + layer.inputs + first_cell + lane / 4;
  const int copy_bytes = TENSOR_SEQUENCES * layer.row_stride;
  float states[kTiles][kHalves][2] = {};
  for (int time = 0, copy = 0; time < longest; ++time) {
    const char *values = vectors + copy + read_at;
    copy = copy_bytes - copy;
    char *next = vectors + copy;
    fetch_inputs(layer, carrier, time + 1, inputs, next);
    UNROLL for (int tile = 0; tile < kTiles; ++tile) {
      const int cell = first_cell + tile * tile_step;
      const int offset = cell * cell_quads + lane;
      const GateSums sums = cell < layer.resident_cells
                                ? sum_gates(layer, resident + offset, values, bias[tile])
                                : sum_gates(layer, table + offset, values, bias[tile]);
      UNROLL for (int half = 0; half < kHalves; ++half) {
        const int4 first = sums.pairs[half][0];
        const int4 second = sums.pairs[half][1];
        char *output = next + write_at + 8 * half * layer.row_stride + tile * tile_step;
        output[0] = update_cell({first.x, first.z, second.x, second.z}, scales[tile], &states[tile][half][0]);
        output[layer.row_stride] =
            update_cell({first.y, first.w, second.y, second.w}, scales[tile], &states[tile][half][1]);
      }
    }
    wait_for_inputs();
    store_outputs(layer, carrier, time, next, outputs);
  }
}

// The table has the weights tile by tile, then each cell's biases, then its scales.
__global__ __launch_bounds__(1024) void run_lstm(LstmLayer layer, const int4 *__restrict__ tables, int place,
                                                 const Strip *__restrict__ strips,
                                                 const char *__restrict__ inputs,
                                                 char *__restrict__ outputs) {
  extern __shared__ int4 lstm_memory[];
  const int4 *table = tables + place;
  const int resident_quads = layer.resident_cells * layer.depth / 4;
  for (int index = threadIdx.x; index < resident_quads + 2 * layer.row_stride; index += blockDim.x) {
    lstm_memory[index] = index < resident_quads ? table[index] : int4{};
  }
  const Carrier carrier(layer, strips, threadIdx.x);
  const int longest = sequence_at(layer, strips, blockIdx.x * TENSOR_SEQUENCES).length;
  __syncthreads();
  char *vectors = reinterpret_cast<char *>(lstm_memory + resident_quads);
  fetch_inputs(layer, carrier, 0, inputs, vectors);
  wait_for_inputs();
  if (blockDim.x / kWarp * TENSOR_CELLS == layer.cells) {
    run_steps<1>(layer, table, lstm_memory, carrier, longest, inputs, vectors, outputs);
  } else {
    run_steps<2>(layer, table, lstm_memory, carrier, longest, inputs, vectors, outputs);
  }
}
