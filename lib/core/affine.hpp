#pragma once

#include "core/page_layout.hpp"

namespace gpuimg {

// First `inner`, then `outer`.
inline Affine operator*(const Affine &outer, const Affine &inner) {
  return {.xx = outer.xx * inner.xx + outer.xy * inner.yx,
          .xy = outer.xx * inner.xy + outer.xy * inner.yy,
          .x0 = outer.x(inner.x0, inner.y0),
          .yx = outer.yx * inner.xx + outer.yy * inner.yx,
          .yy = outer.yx * inner.xy + outer.yy * inner.yy,
          .y0 = outer.y(inner.x0, inner.y0)};
}

inline Affine inverse(const Affine &map) {
  const double determinant = map.xx * map.yy - map.xy * map.yx;
  const Affine turn{.xx = map.yy / determinant,
                    .xy = -map.xy / determinant,
                    .yx = -map.yx / determinant,
                    .yy = map.xx / determinant};
  return turn * Affine{.x0 = -map.x0, .y0 = -map.y0};
}

}  // namespace gpuimg
