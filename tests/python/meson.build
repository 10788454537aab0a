# Tests in Python, of submissions, problems, contests and the package. `run` reports them as GoogleTest would.
foreach name : ['submissions', 'problems', 'contests', 'package'] + (with_cuda ? ['package_card'] : [])
  test(
    'python_' + name, find_program('run'),
    args: name,
    depends: [podium, libpodium],
    env: program_environment + {'PODIUM_BUILD': meson.project_build_root()},
    protocol: 'gtest',
    priority: name == 'submissions' ? 1 : 0,  # Among the longest.
    timeout: 900,
  )
endforeach

foreach name, manner : {'Sharing': sharing_the_card, 'Alone': alone_on_the_card}
  test(
    'python_card_' + name.to_lower(), find_program('run'),
    args: ['card', '--gtest_filter=*.@0@.*'.format(name)],
    depends: podium,
    env: program_environment + {'PODIUM_BUILD': meson.project_build_root()},
    kwargs: manner,
  )
endforeach
