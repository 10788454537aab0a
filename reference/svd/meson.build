reference_sources += files(
  'cases.cpp', 'errors.cpp', 'lapack.cpp', 'openblas.cpp', 'problem.cpp', 'submission.cpp', 'triangular_factor.cpp',
  'verifier.cpp',
)
