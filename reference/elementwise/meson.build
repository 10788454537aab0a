reference_sources += files(
  'cases.cpp', 'openblas.cpp', 'problem.cpp', 'sequential.cpp', 'submission.cpp', 'threaded.cpp', 'verifier.cpp',
)
