variant_files += [
  'svd/jacobi.cu',
  'svd/gram.cu',
  'svd/bidiagonal.cu',
  'svd/tall.cu',
  'svd/cusolver_gesvd.cpp',
  'svd/cusolver_gesvdj.cpp',
  'svd/cusolver_gesvdp.cpp',
  'svd/best.cpp',
]

piece_files += [
  'svd/bidiagonal/reduction.cu',
  'svd/bidiagonal/side.cu',
  'svd/bidiagonal/spectrum.cu',
  'svd/jacobi/in_teams.cu',
  'svd/vendor/column_major.cu',
]
