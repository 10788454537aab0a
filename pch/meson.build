# Meson would precompile a header anew for every target. Here an empty library does it once for each kind of code.
# GCC finds the result in that library's folder, and any other compiler reads the header itself.
kinds = {
  # On no clock, and touches no matrix.
  'plumbing': {'header': 'common.hpp', 'flags': [get_option('optimization') == '0' ? '-O0' : '-O1'], 'needs': []},
  # Optimised as the build says.
  'numerics': {'header': 'common.hpp', 'flags': [], 'needs': []},
  # Fortified functions need the optimiser.
  'testing': {'header': 'testing.hpp', 'flags': ['-O0', '-U_FORTIFY_SOURCE'], 'needs': test_libraries},
}

precompiled = {}
foreach name, kind : kinds
  flags = kind['flags'] + ['-fPIC']
  holder = static_library(
    name, 'empty.cpp',
    cpp_pch: meson.current_source_dir() / kind['header'], cpp_args: flags, dependencies: [fmt, threads, kind['needs']],
    build_by_default: false,
  )
  flags += ['-I' + holder.full_path() + '.p', '-I' + meson.current_source_dir(), '-include', kind['header']]
  # Ninja makes a target's generated headers before it compiles anything of that target.
  ready = custom_target(output: name + '_ready.hpp', command: ['true'], capture: true, depends: holder)
  precompiled += {name: {'cpp_args': flags + meson.get_compiler('cpp').get_supported_arguments('-fpch-preprocess'), 'sources': ready}}
endforeach

# A target takes one of these as its `kwargs`.
plumbing = precompiled['plumbing']
numerics = precompiled['numerics']
