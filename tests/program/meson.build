# Tests that start the program as a user does. `impostors` is podium with deliberately wrong variants linked in.
impostors = executable(
  'impostors', 'gemm_impostors.cpp', 'solve_impostors.cpp', 'unruly_impostors.cpp',
  dependencies: program, link_language: 'cpp', kwargs: numerics,
)

driver = declare_dependency(
  link_with: static_library('driver', 'driver.cpp', dependencies: [results, gtest]),
  dependencies: [results, gtest, gmock],
)
program_environment = {
  'PODIUM_PROGRAM': podium.full_path(),
  'PODIUM_IMPOSTORS': impostors.full_path(),
  'PODIUM_SOURCES': meson.project_source_root(),
  'PODIUM_VARIANT_FILES': ' '.join(variant_files),
}

foreach name : ['verdicts', 'isolation', 'command_line', 'inputs', 'gpu']
  test(
    'program_' + name,
    executable('program_' + name + '_test', name + '_test.cpp', dependencies: driver),
    depends: [podium, impostors],
    env: program_environment,
    protocol: 'gtest',
    is_parallel: name != 'gpu',
    timeout: name == 'gpu' ? 1200 : 300,
  )
endforeach
