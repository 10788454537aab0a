reference_sources += files('cases.cpp', 'openblas.cpp', 'problem.cpp', 'sequential.cpp', 'sweep.cpp', 'verifier.cpp')
