variant_files += [
  'gemm/naive.cu',
  'gemm/grid_stride.cu',
  'gemm/shared_tiled.cu',
  'gemm/register_tiled.cu',
  'gemm/dmma.cu',
  'gemm/wmma.cu',
  'gemm/wgmma.cpp',
  'gemm/split_f16.cpp',
  'gemm/cublas.cpp',
  'gemm/best.cpp',
]

piece_files += [
  'gemm/dmma/pipelined_sm90.cu',
  'gemm/dmma/tiling.cpp',
  'gemm/split_f16/multiply_sm90.cu',
  'gemm/split_f16/pack.cu',
  'gemm/split_k.cu',
  'gemm/tma/feed.cpp',
  'gemm/wgmma/bf16_sm90.cu',
  'gemm/wgmma/f16_sm90.cu',
  'gemm/wgmma/repack.cu',
  'gemm/wgmma/tf32_sm90.cu',
  'gemm/wgmma/tiling.cpp',
]
