test(
  'contest_parts',
  executable(
    'contest_parts_test',
    'importing_test.cpp', 'ledger_test.cpp', 'rules_test.cpp', 'scoring_test.cpp', 'team_folder_test.cpp',
    dependencies: [contests, references, driver, libarchive],
    cpp_args: libarchive.found() ? ['-DPODIUM_HAS_LIBARCHIVE'] : [],
  ),
  depends: podium,
  env: program_environment,
  protocol: 'gtest',
)

test(
  'blocksquare',
  executable(
    'blocksquare_test', 'blocksquare_test.cpp', dependencies: [references, gtest, gmock],
  ),
  protocol: 'gtest',
  timeout: 120,
)

contest_program_test = executable(
  'contest_program_test',
  'course_test.cpp', 'held_contest.cpp', 'running_test.cpp', 'spreading_test.cpp',
  dependencies: [driver, contests],
)
foreach suite : ['Contest', 'Course', 'Shards', 'Example', 'Card']
  test(
    'contest_' + suite.to_lower(),
    contest_program_test,
    args: '--gtest_filter=' + suite + '.*',
    depends: podium,
    env: program_environment,
    kwargs: suite == 'Card' ? alone_on_the_card : {'protocol': 'gtest', 'timeout': 600},
  )
endforeach

# The linter learns from this how to compile the example of an organiser's problem.
static_library(
  'example_problem', meson.project_source_root() / 'examples/contest/smooth.cpp',
  include_directories: include_directories('../../harness/contest'),
  build_by_default: false,
)
