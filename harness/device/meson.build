cuda_files += ['harness/device/built_arch.cu', 'harness/device/clock.cu', 'harness/device/cuda_executor.cu']

device = core
if with_cuda
  device = declare_dependency(
    link_with: static_library(
      'device', 'card.cpp', 'graph.cpp', 'inspection.cpp', dependencies: [core, cuda], kwargs: numerics,
    ),
    dependencies: [core, cuda],
  )
endif
