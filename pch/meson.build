# Meson would precompile a header anew for every target. Here an empty library does it once for each kind of code.
# GCC finds the result in that library's folder, and Clang is told its path.
is_clang = meson.get_compiler('cpp').get_id() == 'clang'
false_alarms = meson.get_compiler('cpp').get_supported_arguments(
  ['-Wno-array-bounds', '-Wno-stringop-overflow', '-Wno-stringop-overread'],
)
kinds = {
  # On no clock, and touches no matrix.
  'plumbing': {'header': 'common.hpp', 'flags': [get_option('optimization') == '0' ? '-O0' : '-O1'], 'needs': []},
  # Optimised as the build says. A precompiled header loses the pragmas with which libstdc++ silences false alarms
  # of the optimiser, so a build that takes warnings for errors does without it.
  'numerics': {'header': 'common.hpp', 'flags': false_alarms, 'needs': []},
  # Fortified functions need the optimiser.
  'testing': {'header': 'testing.hpp', 'flags': ['-O0', '-U_FORTIFY_SOURCE'], 'needs': test_libraries},
}

precompiled = {}
foreach name, kind : kinds
  holder = static_library(
    name, 'empty.cpp',
    cpp_pch: meson.current_source_dir() / kind['header'], cpp_args: kind['flags'] + (is_clang ? ['-fpch-instantiate-templates'] : []),
    dependencies: [fmt, threads, kind['needs']], build_by_default: false,
  )
  folder = holder.full_path() + '.p'
  if is_clang
    flags = kind['flags'] + ['-include-pch', folder / kind['header'] + '.pch']
  else
    flags = kind['flags'] + ['-I' + folder, '-I' + meson.current_source_dir(), '-include', kind['header'], '-fpch-preprocess']
  endif
  # Ninja makes a target's generated headers before it compiles anything of that target.
  ready = custom_target(output: name + '_ready.hpp', command: ['true'], capture: true, depends: holder)
  precompiled += {name: {'cpp_args': flags, 'sources': ready}}
endforeach

# A library takes one of these as its `kwargs`. Like the holders it has -fPIC, which an executable would have to add.
plumbing = precompiled['plumbing']
numerics = get_option('werror') ? {} : precompiled['numerics']
# The workers and their parent time each other, and so stay optimised in the sanitized build too.
timed_plumbing = get_option('optimization') == '0' ? numerics : plumbing
# Neighbours in a target's list instantiate the same templates. With this added, they are compiled six at a time.
unity = {'override_options': ['unity=on', 'unity_size=6']}
