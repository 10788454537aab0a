# A variant is one line in its folder's list: PROBLEM/NAME.cu, or .cpp if it has no device code. The pieces are
# all other sources.
variant_files = []
piece_files = ['api/staging_kernels.cu', 'common/batch.cpp']
foreach folder : ['ceilings', 'gemm', 'solve', 'svd', 'elementwise', 'blocksquare']
  subdir(folder)
endforeach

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
    folder = file.split('/')[0]
    foreach problem : folder == 'elementwise' ? ['add', 'sub', 'mul', 'div'] : [folder]
      unbuilt += '{"@0@", "@1@"}'.format(problem, file.split('/')[1].split('.')[0].split('_sm90')[0])
    endforeach
  endforeach
  host_files += configure_file(input: 'unbuilt.cpp.in', output: 'unbuilt.cpp', configuration: {'VARIANTS': ', '.join(unbuilt)})
endif
kernels_host = static_library('kernels', host_files, dependencies: device, kwargs: numerics)

# nvcc spends some seven seconds on the headers of any file, so the files of a line are compiled as one: see
# scripts/join-sources. A file that is in no line is compiled alone. The longest come first, to start first.
joined_cuda_files = {
  'reduction': ['svd/bidiagonal/reduction.cu'],
  'panel': ['solve/lu/panel.cu'],
  'solve_batches': ['solve/lu/in_lanes.cu', 'solve/lu/in_blocks.cu'],
  'teams': ['gemm/batch/in_teams.cu', 'svd/jacobi/in_teams.cu', 'gemm/by_vectors.cu'],
  'jacobi': ['svd/jacobi.cu', 'svd/bidiagonal.cu', 'svd/bidiagonal/side.cu'],
  'dmma': ['gemm/dmma.cu', 'gemm/split_k.cu'],
  'tf32_sm90': ['gemm/wgmma/tf32_sm90.cu', 'gemm/dmma/pipelined_sm90.cu'],
  'bf16_sm90': ['gemm/wgmma/bf16_sm90.cu'],
  'f16_sm90': ['gemm/wgmma/f16_sm90.cu'],
  'mma_f16': ['gemm/mma/f16.cu'],
  'mma': ['gemm/mma/bf16.cu', 'gemm/mma/tf32.cu'],
  'tiled': ['gemm/register_tiled.cu', 'gemm/shared_tiled.cu'],
  'substitution': ['solve/lu/substitution.cu', 'solve/lu/small.cu', 'svd/bidiagonal/spectrum.cu'],
  'split_f16_sm90': ['gemm/split_f16/multiply_sm90.cu', 'gemm/dmma/complex_sm90.cu'],
  # libpodium calls nothing in these two, and so needs no cuSOLVER.
  'plain': ['gemm/naive.cu', 'gemm/grid_stride.cu', 'solve/column_wise.cu', 'blocksquare/per_block.cu', 'svd/gram.cu',
            'svd/vendor/column_major.cu'],
  'small': ['../reference/device/gemm_reference.cu', 'ceilings/portable.cu', 'solve/cusolver.cu', 'elementwise/naive.cu',
            'elementwise/best.cu'],
  'emulation': ['gemm/split_f16/multiply_mma.cu', 'gemm/planes/multiply_mma.cu'],
  'ozaki_sm90': ['gemm/planes/multiply_sm90.cu', 'ceilings/wgmma_sm90.cu', 'gemm/split_f16/batch_sm90.cu'],
  'survey': ['gemm/guard/survey.cu', 'solve/refined.cu', 'svd/tall.cu'],
  'wmma': ['gemm/wmma.cu', 'api/staging_kernels.cu'],
  'rebuild': ['gemm/ozaki/rebuild.cu', 'gemm/ozaki/measure.cu'],
  # A guest in Python links the harness's files too, so they share a line with no kernel.
  'executor': ['../harness/device/cuda_executor.cu', '../harness/device/clock.cu'],
  'pack': ['gemm/ozaki/pack.cu', 'gemm/repack.cu', 'gemm/rated_card.cu'],
}
