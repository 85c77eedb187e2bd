// From pages to the features that the first LSTM reads. A work-group takes one strip. A scaled strip is rows
// of POOL * steps bytes.

FUNCTION i32 page_pixel(GLOBAL const u8 *pixels, Raster page, i32 x, i32 y) {
  GLOBAL const u8 *row = pixels + page.offset + (i64)within(y, 0, page.height - 1) * page.row_bytes;
  return page.is_bilevel ? (((row[x >> 3] >> (x & 7)) & 1) - 1) & 255 : row[x];
}

FUNCTION i32 mean_down(GLOBAL const u8 *pixels, Raster page, Footprint footprint, i32 x, i32 start) {
  const i32 column = within(x, 0, page.width - 1);
  i32 sum = 0;
  i32 done = 0;
  for (i32 y = first_pixel(start); y <= last_pixel(footprint, start); ++y) {
    const i32 through = weight_through(footprint, start, y);
    sum += (through - done) * page_pixel(pixels, page, column, y);
    done = through;
  }
  return weighted_mean(sum);
}

// Crops and scales. A thread walks down a column, so a warp reads along the page's rows. Bound by integer
// instructions.
TILE_KERNEL void scale_strips(GLOBAL const u8 *RESTRICT pixels, GLOBAL const Raster *RESTRICT pages,
                              GLOBAL const Strip *RESTRICT strips, i32 height, GLOBAL u8 *RESTRICT scaled) {
  GLOBAL const Strip *strip = strips + GROUP_ID;
  const Raster page = pages[strip->page];
  const Footprint footprint = footprint_of(strip->pitch);
  const i32 width = POOL * strip->steps;
  const i32 flip = strip->inverted ? 255 : 0;
  GLOBAL u8 *image = scaled + strip->first_step * POOL * height;
  for (i32 column = LOCAL_ID; column < width; column += GROUP_SIZE) {
    const i32 start = strip->left * SUBPIXELS + footprint_start(footprint, column);
    const i32 first = first_pixel(start);
    const i32 last = last_pixel(footprint, start);
    const i32 first_top = chunk_top(strip, chunk_of(first));
    const i32 last_top = chunk_top(strip, chunk_of(last));
    for (i32 row = 0; row < height; ++row) {
      const i32 down = footprint_start(footprint, row);
      i32 sum = 0;
      i32 done = 0;
      for (i32 x = first; x <= last; ++x) {
        i32 top = chunk_of(x) == chunk_of(first) ? first_top : last_top;
        if (chunk_of(x) != chunk_of(first) && chunk_of(x) != chunk_of(last)) {
          top = chunk_top(strip, chunk_of(x));
        }
        const i32 through = weight_through(footprint, start, x);
        sum += (through - done) * mean_down(pixels, page, footprint, x, top + down);
        done = through;
      }
      image[row * width + column] = (u8)(weighted_mean(sum) ^ flip);
    }
  }
}

enum { PATCH = POOL + 2 };

// For each column of the patch around one pool and each of the pool's rows, three pixels in a word.
FUNCTION void load_patch(GLOBAL const u8 *image, i32 width, i32 height, Levels levels, i32 left, i32 top,
                         i32 *triples) {
  UNROLL for (i32 across = 0; across < PATCH; ++across) {
    const i32 x = left + across - 1;
    u32 window = 0;
    UNROLL for (i32 down = 0; down < PATCH; ++down) {
      const i32 y = top + down - 1;
      const bool inside = x >= 0 && x < width && y >= 0 && y < height;
      const i32 value = inside ? normalised(image[y * width + x], levels) : border_noise(x, y);
      window = (window >> 8) | (u32)(value & 255) << 16;
      if (down >= 2) {
        triples[across * POOL + down - 2] = (i32)window;
      }
    }
  }
}

// `taps` has a word of three weights for each column, and the bias.
FUNCTION i32 pooled_feature(const i32 *triples, int4 taps, float scale) {
  i32 most = -0x7FFFFFFF;
  UNROLL for (i32 at = 0; at < POOL * POOL; ++at) {
    i32 sum = DOT4(triples[at], taps.x, taps.w);
    sum = DOT4(triples[at + POOL], taps.y, sum);
    most = max(most, DOT4(triples[at + 2 * POOL], taps.z, sum));
  }
  return nearest_product(activation(most, scale), LARGEST_OUTPUT) & 255;
}

// Normalises, convolves, pools and applies tanh; a thread takes one pool at a time. Bound by dot products.
TILE_KERNEL void find_features(GLOBAL const u8 *RESTRICT scaled, GLOBAL const Strip *RESTRICT strips,
                               i32 height, GLOBAL const int4 *RESTRICT taps, GLOBAL int4 *RESTRICT features) {
  GROUP_SHARED i32 extremes[512];
  GROUP_SHARED Levels shared_levels;
  const i32 steps = strips[GROUP_ID].steps;
  const i32 first_step = strips[GROUP_ID].first_step;
  const i32 width = POOL * steps;
  GLOBAL const u8 *image = scaled + first_step * POOL * height;
  for (i32 index = LOCAL_ID; index < 512; index += GROUP_SIZE) {
    extremes[index] = 0;
  }
  BARRIER;
  for (i32 x = 1 + LOCAL_ID; x + 1 < width; x += GROUP_SIZE) {
    GLOBAL const u8 *middle = image + height / 2 * width + x;
    const i32 kind = kind_of_extreme(middle[-1], middle[0], middle[1]);
    if (kind != 0) {
      ATOMIC_INCREMENT(extremes + (kind - 1) * 256 + middle[0]);
    }
  }
  BARRIER;
  if (LOCAL_ID == 0) {
    shared_levels = levels_of(extremes);
  }
  BARRIER;

  const Levels levels = shared_levels;
  const i32 rows = height / POOL;
  GLOBAL const float *scales = (GLOBAL const float *)(taps + FEATURES);
  for (i32 pool = LOCAL_ID; pool < rows * steps; pool += GROUP_SIZE) {
    const i32 row = pool / steps;
    const i32 step = pool - row * steps;
    i32 triples[PATCH * POOL];
    load_patch(image, width, height, levels, POOL * step, POOL * row, triples);
    int4 words = INT4(0, 0, 0, 0);
    for (i32 first = 0; first < FEATURES; first += 4) {
      u32 word = 0;
      UNROLL for (i32 i = 0; i < 4; ++i) {
        word |= (u32)pooled_feature(triples, taps[first + i], scales[first + i]) << (8 * i);
      }
      words = INT4(words.y, words.z, words.w, (i32)word);
    }
    features[(first_step + step) * rows + row] = words;
  }
}
