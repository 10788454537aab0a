cuda_files += 'reference/device/gemm_reference.cu'

lapack = [openblas]
# Debian's OpenBLAS has no LAPACKE symbols. Linked second, its liblapacke calls OpenBLAS's routines.
if not meson.get_compiler('cpp').has_function('LAPACKE_dgetrf_work', dependencies: openblas)
  lapack += dependency('lapacke', include_type: 'system')
endif

reference_sources = files('cpu_quota.cpp', 'openblas.cpp', 'openblas_health.cpp')
foreach problem : ['gemm', 'solve', 'svd', 'elementwise', 'blocksquare']
  subdir(problem)
endforeach

reference_code = static_library('references', reference_sources, dependencies: [core, lapack], kwargs: numerics)
if with_program
  python_starters = static_library(
    'python_starters', 'python_starters.cpp', 'python_card_starters.cpp', dependencies: core, kwargs: plumbing,
  )
  references = declare_dependency(link_whole: [reference_code, python_starters], dependencies: [core, measuring, lapack])
endif
