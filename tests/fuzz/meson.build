# Fuzz targets. scripts/fuzz builds them with libFuzzer; every other build replays their seeds as a test.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
fuzz_entry = static_library('fuzz_entry', 'libfuzzer.cpp', include_directories: root, build_by_default: false)
# The contests' library would bring the whole harness with it.
contest_readers = files('../../harness/judge/code_scan.cpp')
foreach name : ['json_node', 'moment', 'rules', 'source_text']
  contest_readers += files('../../harness/contest' / name + '.cpp')
endforeach
contest_reader = declare_dependency(sources: contest_readers, dependencies: [matrix_files, results, json])

foreach name, reader : {'matrix': matrix_files, 'results': results, 'contest': contest_reader}
  if fuzzing
    executable(
      name + '_fuzzer', name + '_target.cpp',
      dependencies: reader, link_whole: fuzz_entry, link_args: '-fsanitize=fuzzer',
    )
  else
    test(
      'fuzz_seeds_' + name,
      executable(
        name + '_replay', name + '_target.cpp', 'replay.cpp',
        dependencies: [reader, gtest],
      ),
      env: {'PODIUM_SEEDS': meson.current_source_dir() / 'seeds' / name},
      protocol: 'gtest',
      timeout: 120,
    )
  endif
endforeach
