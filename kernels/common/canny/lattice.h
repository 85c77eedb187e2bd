// Where Canny samples a frame for its thresholds. This is read as C++, CUDA and OpenCL C.

// A lattice's points lie in the middle of its cells' rows, and wander within the cells' columns, so that no
// pattern of the image can hide between them.
FUNCTION i32 lattice_row(Lattice lattice, i32 row) {
  return row * lattice.y_step + lattice.y_step / 2;
}

FUNCTION i32 lattice_column(Lattice lattice, i32 column, i32 row) {
  return column * lattice.x_step + (column + row) % lattice.x_step;
}
