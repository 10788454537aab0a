reference_sources += files('cases.cpp', 'openblas.cpp', 'problem.cpp', 'sequential.cpp', 'submission.cpp', 'verifier.cpp')
