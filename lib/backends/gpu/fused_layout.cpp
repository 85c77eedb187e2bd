#include "backends/gpu/fused_layout.hpp"

#include <numbers>

namespace gpuimg::gpu {
namespace {

constexpr int64_t kValueBytes = 2 * sizeof(float);
constexpr int64_t kWarp = 32;
constexpr int64_t kMostSharingThreads = 12 * kWarp;  // a larger group has a unit to itself
// More would not fit the 16 bits of a place.
constexpr int64_t kMostLocalBytes = kValueBytes << 16;
// Of a slab. Fewer waste much on the row that they share, and more gain nothing.
constexpr int64_t kFewestLines = 3;
constexpr int64_t kMostLines = 9;
constexpr int kMostPasses = 32 / RADIX_BITS;

#define GPUIMG_RADIX(a, b) (a) * (b),
constexpr std::array kRadices = {EACH_RADIX(GPUIMG_RADIX)};
#undef GPUIMG_RADIX

// `passes` radices whose product is `chunks`, packed as in LineShape, with the largest as small as can be.
std::optional<u32> factorise(int64_t chunks, int passes, int largest) {
  if (passes == 0) {
    return chunks == 1 ? std::optional<u32>(0) : std::nullopt;
  }
  std::optional<u32> best;
  for (const int radix : kRadices) {
    if (radix <= largest && chunks % radix == 0) {
      if (const std::optional<u32> rest = factorise(chunks / radix, passes - 1, radix)) {
        best = *rest << RADIX_BITS | radix;
      }
    }
  }
  return best;
}

std::optional<LineShape> line_shape(int64_t length) {
  for (int passes = 1; length % CHUNK == 0 && passes <= kMostPasses; ++passes) {
    if (const std::optional<u32> radices = factorise(length / CHUNK, passes, kRadices[0])) {
      return LineShape{static_cast<i32>(length / CHUNK), *radices,
                       static_cast<i32>(length / CHUNK * CHUNK_PITCH)};
    }
  }
  return std::nullopt;
}

// Calls visit(radix, stride) for each pass of the way to the frequencies.
template <class Visit>
void for_passes(const LineShape &shape, const Visit &visit) {
  int64_t stride = shape.chunks;
  for (u32 radices = shape.radices; radices != 0; radices >>= RADIX_BITS) {
    const int64_t radix = radices % (1 << RADIX_BITS);
    stride /= radix;
    visit(radix, stride);
  }
}

u32 place_of(const LineShape &shape, int64_t frequency) {
  int64_t chunk = 0;
  for_passes(shape, [&](int64_t radix, int64_t stride) {
    chunk += frequency % radix * stride;
    frequency /= radix;
  });
  return static_cast<u32>(chunk * CHUNK_PITCH + frequency);
}

// For `items` of equal work, in as few rounds as can be.
int group_size(int64_t items, int64_t most, const DeviceLimits &limits) {
  most = std::min(most, limits.max_group_size);
  const int64_t threads = divide_up(items, divide_up(items, most));
  // A group that has a unit to itself should give each of its four schedulers as many warps.
  return static_cast<int>(
      std::min(round_up(threads, threads > kMostSharingThreads ? 4 * kWarp : kWarp), most));
}

// One for each quad of the stencil. A group that has a unit to itself may as well have more for the
// transforms.
int row_threads(const LineShape &row, int64_t lines, const DeviceLimits &limits) {
  const int threads = group_size(int64_t{row.chunks} * CHUNK / 4, ROW_THREADS, limits);
  return threads > kMostSharingThreads
             ? std::max(threads, group_size(lines * row.chunks, ROW_THREADS, limits))
             : threads;
}

// So that threads which run through the lines, and then on to the next chunk, do not meet in a bank.
LineShape with_skewed_pitch(LineShape row, int64_t lines) {
  constexpr int kBanks = 16;  // of complex values
  while (row.pitch * (lines | 1) % kBanks != 1) {
    ++row.pitch;
  }
  return row;
}

int64_t slab_bytes(const LineShape &row, int64_t lines, const DeviceLimits &limits) {
  const int64_t borders = divide_up(row.chunks * CHUNK / 4, limits.team_size);
  return lines * (with_skewed_pitch(row, lines).pitch + borders) * kValueBytes;
}

int64_t slab_count(int64_t height, int64_t lines) {
  return divide_up(height, 2 * lines - 1);
}

// The number that leaves the busiest unit the fewest lines of one plane, or 0 if not even two fit.
int64_t lines_per_slab(const LineShape &row, int64_t height, int64_t local_bytes,
                       const DeviceLimits &limits) {
  int64_t best = 0;
  int64_t least_work = INT64_MAX;
  for (int64_t lines = 2; lines <= kMostLines && slab_bytes(row, lines, limits) <= local_bytes; ++lines) {
    const int64_t work = divide_up(slab_count(height, lines), limits.units) * lines;
    if (lines <= kFewestLines || work <= least_work) {
      best = lines;
      least_work = work;
    }
  }
  return best;
}

}  // namespace

std::optional<FusedLayout> fused_layout(int64_t width, int64_t height, int64_t kept, bool recursive,
                                        const DeviceLimits &limits) {
  const std::optional<LineShape> row = line_shape(width);
  const std::optional<LineShape> column = line_shape(height);
  if (!row || !column) {
    return std::nullopt;
  }
  const int64_t local_bytes = std::min(limits.local_bytes, kMostLocalBytes);
  const int64_t lines = lines_per_slab(*row, height, local_bytes, limits);
  const int64_t column_bytes = (column->pitch + 2 * column->chunks) * kValueBytes;
  if (lines == 0 || column_bytes > local_bytes) {
    return std::nullopt;
  }
  const int64_t count = slab_count(height, lines);
  // Few columns cannot fill the device, so each had better finish soon. A recursion mostly waits for memory.
  const int64_t column_threads = int64_t{column->chunks} * (recursive || kept < 2 * limits.units ? 2 : 1);
  return FusedLayout{.row = with_skewed_pitch(*row, lines),
                     .column = *column,
                     .slabs = {.count = static_cast<i32>(count),
                               .lines = static_cast<i32>(lines),
                               .per_slab = static_cast<u32>(divide_up(int64_t{1} << 32, lines)),
                               .kept = static_cast<i32>(kept),
                               .pitch = static_cast<i32>(round_up(count * lines, 8))},
                     .row_groups = {row_threads(*row, lines, limits), slab_bytes(*row, lines, limits)},
                     .column_groups = {group_size(column_threads, COLUMN_THREADS, limits), column_bytes}};
}

std::vector<std::array<float, 2>> line_roots(const LineShape &shape) {
  std::vector<std::array<float, 2>> roots(static_cast<size_t>(shape.chunks) * CHUNK);
  for_passes(shape, [&](int64_t radix, int64_t stride) {
    for (int64_t j = 0; j < stride * CHUNK; ++j) {
      const double angle =
          -2 * std::numbers::pi * static_cast<double>(j) / static_cast<double>(radix * stride * CHUNK);
      roots[stride * CHUNK + j] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
    }
  });
  return roots;
}

std::vector<u32> column_places(const LineShape &row, int64_t kept) {
  const int64_t length = int64_t{row.chunks} * CHUNK;
  std::vector<u32> places;
  for (int64_t frequency = 0; frequency < kept; ++frequency) {
    places.push_back(place_of(row, (length - frequency) % length) << 16 | place_of(row, frequency));
  }
  const auto rank = [](u32 both) { return std::pair((both & 0xffff) % CHUNK_PITCH, both & 0xffff); };
  std::sort(places.begin(), places.end(), [&](u32 a, u32 b) { return rank(a) < rank(b); });
  return places;
}

}  // namespace gpuimg::gpu
