# A variant is one line here: kernels/PROBLEM/NAME.cu, or .cpp if it has no device code.
variant_files = [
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
  'solve/column_wise.cu',
  'solve/blocked.cpp',
  'solve/cusolver.cu',
  'solve/best.cpp',
]

piece_files = [
  'ceilings/portable.cu',
  'ceilings/wgmma_sm90.cu',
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
  'solve/lu/elimination.cpp',
  'solve/lu/panel.cu',
  'solve/lu/small.cu',
  'solve/lu/strips.cu',
  'solve/lu/substitution.cu',
]

host_files = []
if with_cuda
  foreach file : variant_files + piece_files
    if file.endswith('.cu')
      cuda_files += 'kernels' / file
    else
      host_files += file
    endif
  endforeach
else
  # The variants keep their names, so that suites still load and say what they skip.
  unbuilt = []
  foreach file : variant_files
    unbuilt += '{"@0@", "@1@"}'.format(file.split('/')[0], file.split('/')[1].split('.')[0])
  endforeach
  host_files += configure_file(input: 'unbuilt.cpp.in', output: 'unbuilt.cpp', configuration: {'VARIANTS': ', '.join(unbuilt)})
endif
kernels_host = static_library('kernels', host_files, dependencies: device)
