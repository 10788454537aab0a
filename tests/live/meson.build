live_test = executable(
  'live_test',
  '../contest/held_contest.cpp', 'browser.cpp', 'page_test.cpp', 'queue_test.cpp', 'served_contest.cpp', 'serving_test.cpp',
  dependencies: [driver, live_contests],
  cpp_args: with_httplib ? ['-DPODIUM_HAS_HTTPLIB'] : [],
)
foreach name, filter : {'serving': 'Serving.*', 'page': '-Serving.*'}
  test(
    'live_' + name,
    live_test,
    args: '--gtest_filter=' + filter,
    depends: podium,
    env: program_environment,
    protocol: 'gtest',
    timeout: 600,
  )
endforeach
