reference_sources += files(
  'cases.cpp', 'exact_sample.cpp', 'openblas.cpp', 'patterns.cpp', 'problem.cpp', 'product.cpp', 'sequential.cpp',
  'submission.cpp', 'verifier.cpp',
)
