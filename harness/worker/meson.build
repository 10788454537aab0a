workers = declare_dependency(
  link_with: static_library(
    'workers',
    'channel.cpp', 'guest_server.cpp', 'host_executor.cpp', 'interrupt.cpp', 'lockdown.cpp', 'process.cpp',
    'protocol.cpp', 'sampler.cpp', 'sandbox.cpp', 'serve.cpp', 'shared_memory.cpp', 'threads.cpp', 'worker.cpp',
    with_cuda ? [] : 'no_cuda.cpp',
    dependencies: [core, json, dependency('dl')],
  ),
  dependencies: core,
)
