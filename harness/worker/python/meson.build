# Building this needs no Python. The library works on the host alone, and so loads nothing of CUDA's.
guest_exports = meson.current_source_dir() / 'exports.map'
guest_library = shared_library(
  'podium_guest', 'callback.cpp', '../no_cuda.cpp',
  dependencies: workers,
  link_args: ['-s', '-Wl,--version-script=' + guest_exports],
  link_depends: guest_exports,
  kwargs: plumbing,
)

scripts = ['podium_entry.py', 'podium_guest.py', 'podium_problem.py']
embedded = ['X(embedded_library, "@0@")'.format(guest_library.full_path())]
foreach script : scripts
  embedded += 'X(embedded_@0@, "@1@")'.format(script.underscorify(), meson.current_source_dir() / script)
endforeach
# The compiler does not tell Ninja what it embeds, so its source is made anew whenever that changes.
runtime_source = custom_target(
  input: [
    configure_file(input: 'runtime.cpp.in', output: 'runtime.cpp.tag', configuration: {'FILES': ' '.join(embedded)}),
    guest_library, scripts,
  ],
  output: 'runtime.cpp',
  command: ['cp', '@INPUT0@', '@OUTPUT@'],
)
python_runtime = declare_dependency(
  link_with: static_library('python_runtime', runtime_source, dependencies: base, kwargs: plumbing),
  dependencies: base,
)
