# Fuzz targets. scripts/fuzz builds them with libFuzzer; every other build replays their seeds as a test.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
fuzz_entry = static_library('fuzz_entry', 'libfuzzer.cpp', include_directories: root, build_by_default: false)
foreach name, reader : {'matrix': matrix_files, 'results': results, 'contest': contests}
  if fuzzing
    executable(
      name + '_fuzzer', name + '_target.cpp',
      dependencies: reader, link_whole: fuzz_entry, link_args: '-fsanitize=fuzzer',
    )
  else
    test(
      'fuzz_seeds_' + name,
      executable(name + '_replay', name + '_target.cpp', 'replay.cpp', dependencies: reader, override_options: 'optimization=0'),
      args: meson.current_source_dir() / 'seeds' / name,
      timeout: 120,
    )
  endif
endforeach
