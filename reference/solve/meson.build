reference_sources += files(
  'cases.cpp', 'conditioning.cpp', 'extreme.cpp', 'openblas.cpp', 'problem.cpp', 'sequential.cpp', 'submission.cpp',
  'verifier.cpp',
)
