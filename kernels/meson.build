# A variant is one line in its folder's list: PROBLEM/NAME.cu, or .cpp if it has no device code. The pieces are
# all other sources.
variant_files = []
piece_files = ['api/staging_kernels.cu']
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
