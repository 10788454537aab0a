reference_sources += files('cases.cpp', 'errors.cpp', 'lapack.cpp', 'openblas.cpp', 'problem.cpp', 'verifier.cpp')
