workers = declare_dependency(
  link_with: static_library(
    'workers',
    'channel.cpp', 'host_executor.cpp', 'interrupt.cpp', 'protocol.cpp', 'sampler.cpp', 'serve.cpp',
    'shared_memory.cpp', 'worker.cpp',
    with_cuda ? [] : 'no_cuda.cpp',
    dependencies: [core, json],
  ),
  dependencies: core,
)
