cuda_files += 'reference/device/gemm_reference.cu'

openblas = dependency('openblas', include_type: 'system')
lapack = [openblas]
# Debian's OpenBLAS has no LAPACKE symbols. Linked second, its liblapacke calls OpenBLAS's routines.
if not meson.get_compiler('cpp').has_function('LAPACKE_dgetrf_work', dependencies: openblas)
  lapack += dependency('lapacke', include_type: 'system')
endif

references = declare_dependency(
  link_whole: static_library(
    'references',
    'openblas.cpp',
    'gemm/cases.cpp', 'gemm/openblas.cpp', 'gemm/patterns.cpp', 'gemm/problem.cpp', 'gemm/product.cpp',
    'gemm/sequential.cpp', 'gemm/verifier.cpp',
    'solve/cases.cpp', 'solve/openblas.cpp', 'solve/problem.cpp', 'solve/sequential.cpp', 'solve/verifier.cpp',
    dependencies: [core, lapack],
  ),
  dependencies: [core, measuring, lapack],
)
