// A whole LSTM layer on the int8 tensor cores. A block takes TENSOR_SEQUENCES sequences through all their
// steps, with one barrier a step. A warp owns one or two tiles of TENSOR_CELLS cells; the weights are the
// left operand, laid out so that a thread ends with all four gates of a cell, whose state stays in its
// registers. Shared memory holds as many weights as fit and two copies of [input, last output]. Bound by the
// activations and by reading the weights from shared memory, about equally.

constexpr int kWarp = 32;
constexpr int kHalves = TENSOR_SEQUENCES / 8;  // one product takes eight sequences
constexpr int kTilesAWarp = MAX_CELLS / TENSOR_CELLS / 32;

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

// The copies end at the next wait_for_inputs().
FUNCTION void fetch_inputs(LstmLayer layer, const Sequence *sequences, int time, const char *inputs,
                           char *vectors) {
  const int i = threadIdx.x % TENSOR_SEQUENCES;
  for (int at = threadIdx.x / TENSOR_SEQUENCES * 16; at < layer.inputs;
       at += blockDim.x / TENSOR_SEQUENCES * 16) {
    if (const int place = input_place(layer, sequences[i], time); place >= 0) {
      __pipeline_memcpy_async(vectors + i * layer.row_stride + at, inputs + place * layer.inputs + at, 16);
    }
  }
  __pipeline_commit();
}

FUNCTION void wait_for_inputs() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

// By the last threads, since the first ones fetch.
FUNCTION void store_outputs(LstmLayer layer, const Sequence *sequences, int time, const char *vectors,
                            char *outputs) {
  const unsigned thread = blockDim.x - 1 - threadIdx.x;
  const int i = thread % TENSOR_SEQUENCES;
  if (const int at = thread / TENSOR_SEQUENCES * 16; at < layer.cells) {
    if (const int place = output_place(layer, sequences[i], blockIdx.x * TENSOR_SEQUENCES + i, time);
        place >= 0) {
      *reinterpret_cast<int4 *>(outputs + place * layer.cells + at) =
          *reinterpret_cast<const int4 *>(vectors + i * layer.row_stride + layer.inputs + at);
    }
  }
}

// The table has the weights tile by tile, then each cell's biases, then its scales.
__global__ __launch_bounds__(1024) void run_lstm(LstmLayer layer, const int4 *__restrict__ tables, int place,
                                                 const Strip *__restrict__ strips,
                                                 const char *__restrict__ inputs,
                                                 char *__restrict__ outputs) {
  extern __shared__ int4 lstm_memory[];
  __shared__ Sequence sequences[TENSOR_SEQUENCES];
  const int4 *table = tables + place;
  const int cell_quads = layer.depth / 4;
  const int resident_quads = layer.resident_cells * cell_quads;
  const int copy_bytes = TENSOR_SEQUENCES * layer.row_stride;
  for (int index = threadIdx.x; index < resident_quads + 2 * copy_bytes / 16; index += blockDim.x) {
    lstm_memory[index] = index < resident_quads ? table[index] : int4{};
  }
  if (threadIdx.x < TENSOR_SEQUENCES) {
    sequences[threadIdx.x] = sequence_at(layer, strips, blockIdx.x * TENSOR_SEQUENCES + threadIdx.x);
  }
  __syncthreads();
  char *vectors = reinterpret_cast<char *>(lstm_memory + resident_quads);
  fetch_inputs(layer, sequences, 0, inputs, vectors);
  wait_for_inputs();

  const int lane = threadIdx.x % kWarp;
  const int4 *bias = table + layer.cells * cell_quads + lane / 4;
  const auto *scales = reinterpret_cast<const float4 *>(bias + layer.cells);
  float states[kTilesAWarp][kHalves][2] = {};
  const int longest = sequences[0].length;
  for (int time = 0; time < longest; ++time) {
    const char *values = vectors + (time & 1) * copy_bytes + lane / 4 * layer.row_stride + lane % 4 * 8;
    char *next = vectors + (~time & 1) * copy_bytes;
    fetch_inputs(layer, sequences, time + 1, inputs, next);
    UNROLL for (int tile = 0; tile < kTilesAWarp; ++tile) {
      const int cell = (tile * blockDim.x + threadIdx.x) / kWarp * TENSOR_CELLS;
      if (cell >= layer.cells) {
        break;
      }
      const int offset = cell * cell_quads + lane;
      const GateSums sums = cell < layer.resident_cells
                                ? sum_gates(layer, lstm_memory + offset, values, bias[cell])
                                : sum_gates(layer, table + offset, values, bias[cell]);
      const float4 scale = scales[cell];
      UNROLL for (int half = 0; half < kHalves; ++half) {
        const int4 first = sums.pairs[half][0];
        const int4 second = sums.pairs[half][1];
        char *output = next + (8 * half + lane % 4 * 2) * layer.row_stride + layer.inputs + cell + lane / 4;
        output[0] = update_cell({first.x, first.z, second.x, second.z}, scale, &states[tile][half][0]);
        output[layer.row_stride] =
            update_cell({first.y, first.w, second.y, second.w}, scale, &states[tile][half][1]);
      }
    }
    wait_for_inputs();
    store_outputs(layer, sequences, time, next, outputs);
  }
}
