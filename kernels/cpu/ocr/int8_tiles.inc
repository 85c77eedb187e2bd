// The matrix product for one instruction set, `Isa`. It is included once for each, since a template cannot
// take on the target of its argument. A tile of Isa::kRows x Isa::kVectors sums stays in registers; each
// value is broadcast, and a lane multiplies Isa::kGroup of them at once. Bound by the multiplier.

constexpr int kTileOutputs = Isa::kLanes * Isa::kVectors;

template <int kRows>
HWY_INLINE void multiply_tile(const Isa::Weight *weights, const int32_t *bias, int depth,
                              const Isa::Value *values, int32_t *sums) {
  constexpr int kVectorWeights = Isa::kLanes * Isa::kGroup;
  Isa::Sums tile[kRows][Isa::kVectors];
  GPUIMG_UNROLL for (int row = 0; row < kRows; ++row) {
    GPUIMG_UNROLL for (int64_t v = 0; v < Isa::kVectors; ++v) {
      tile[row][v] = Isa::load_sums(bias + v * Isa::kLanes);
    }
  }
  for (const Isa::Value *end = values + depth; values != end; values += Isa::kGroup) {
    Isa::Operand loaded[Isa::kVectors];
    GPUIMG_UNROLL for (Isa::Operand &vector : loaded) {
      vector = Isa::load(weights);
      weights += kVectorWeights;
    }
    GPUIMG_UNROLL for (int64_t row = 0; row < kRows; ++row) {
      const Isa::Operand group = Isa::broadcast(values + row * depth);
      GPUIMG_UNROLL for (int v = 0; v < Isa::kVectors; ++v) {
        Isa::add_dot(tile[row][v], group, loaded[v]);
      }
    }
  }
  GPUIMG_UNROLL for (int64_t row = 0; row < kRows; ++row) {
    GPUIMG_UNROLL for (int64_t v = 0; v < Isa::kVectors; ++v) {
      Isa::store(tile[row][v], sums + row * PackedWeights::kPanel + v * Isa::kLanes);
    }
  }
}

template <int kRows>
HWY_NOINLINE void multiply_rows(const Isa::Weight *weights, const int32_t *bias, int depth,
                                const Isa::Value *values, int rows, int32_t *sums) {
  for (; rows >= kRows; rows -= kRows) {
    multiply_tile<kRows>(weights, bias, depth, values, sums);
    values += int64_t{kRows} * depth;
    sums += int64_t{kRows} * PackedWeights::kPanel;
  }
  if constexpr (kRows > 1) {
    if (rows > 0) {
      multiply_rows<kRows - 1>(weights, bias, depth, values, rows, sums);
    }
  }
}

void multiply(const void *weights, const int32_t *bias, int depth, const void *values, int rows,
              int32_t *sums) {
  for (int64_t first = 0; first < PackedWeights::kPanel; first += kTileOutputs) {
    multiply_rows<Isa::kRows>(static_cast<const Isa::Weight *>(weights) + first * depth, bias + first, depth,
                              static_cast<const Isa::Value *>(values), rows, sums + first);
  }
}

constexpr int kOffset = std::is_unsigned_v<Isa::Value> ? 128 : 0;

void stage(const int8_t *HWY_RESTRICT values, int64_t count, void *HWY_RESTRICT staged) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<Isa::Value *>(staged)[i] = static_cast<Isa::Value>(values[i] + kOffset);
  }
}

constexpr PackedWeights::Kernel kKernel{kTileOutputs, Isa::kGroup, sizeof(Isa::Weight),
                                        kOffset,      multiply,    stage};
