fs = import('fs')

suite_entries = []
foreach suite : ['batches', 'data', 'doubles', 'full', 'library', 'llm', 'portable', 'quick', 'shapes', 'vendors']
  suite_entries += '{"@0@", R"(@1@)"}'.format(suite, fs.read('suites' / suite + '.json'))
endforeach
built_in_suites = configure_file(
  input: 'built_in_suites.cpp.in', output: 'built_in_suites.cpp', configuration: {'SUITES': ', '.join(suite_entries)},
)

cpp = meson.get_compiler('cpp')
build_facts = {
  'VERSION': meson.project_version(),
  'COMPILER': cpp.get_id() + ' ' + cpp.version(),
  'CUDA_COMPILER': with_cuda ? 'nvcc ' + meson.get_compiler('cuda').version().split()[0] : '',
  'FLAGS': ' '.join(['-O' + get_option('optimization')] + get_option('cpp_args') + recorded_cuda_flags),
  'VCS_TAG': '@VCS_TAG@',
}
build_info = vcs_tag(
  input: configure_file(input: 'build_info.cpp.in', output: 'build_info.cpp.tag', configuration: build_facts),
  output: 'build_info.cpp',
  command: ['sh', meson.current_source_dir() / 'commit.sh', meson.project_source_root()],
)

cli11 = dependency('CLI11', include_type: 'system')
# The files of a line are compiled together: see scripts/join-sources. CLI11 costs six seconds wherever it is included,
# and only the first three lines have it.
joined_files = {
  'commands': [
    'check.cpp', 'compare.cpp', 'doctor.cpp', 'judge/judge.cpp', 'judge/new.cpp', 'judge/profile.cpp', 'list.cpp',
    'report.cpp', 'run.cpp',
  ],
  'contests': ['contest/contest.cpp', 'contest/contest_options.cpp', 'contest/serve.cpp'],
  'options': [
    'main.cpp', 'gpu_options.cpp', 'option_types.cpp', 'run_options.cpp', 'judge/submission_options.cpp',
    'matrices/options.cpp',
  ],
  'running': [
    'jobs.cpp', 'problem_file.cpp', 'progress.cpp', 'run_folder.cpp', 'run_record.cpp', 'suite.cpp',
    'judge/commentary.cpp', 'judge/tuning.cpp',
  ],
  'contest_steps': ['contest/first_rules.cpp', 'contest/rehearsal.cpp', 'contest/slurm.cpp'],
  'matrices': [
    'matrices/computation.cpp', 'matrices/inputs.cpp', 'matrices/multiply.cpp', 'matrices/output.cpp',
    'matrices/solve.cpp', 'matrices/svd.cpp',
  ],
}
command_sources = []
foreach name, members : joined_files
  paths = []
  foreach member : members
    paths += 'bench' / member
  endforeach
  command_sources += custom_target(
    output: 'joined_' + name + '.cpp', command: [join_sources, paths], depend_files: members, capture: true,
  )
endforeach
command_dependencies = [judging, live_contests, matrix_files]

program = declare_dependency(
  # The sanitizers' tables are full of addresses, which every worker would have to relocate.
  link_args: get_option('b_sanitize') == 'none' ? [] : ['-no-pie'],
  link_whole: static_library(
    'program',
    command_sources, built_in_suites, build_info,
    dependencies: [measuring, reports, comparisons, cli11, json, command_dependencies],
    kwargs: plumbing,
  ),
  dependencies: [references, kernels, measuring, reports, comparisons, command_dependencies],
)

podium = executable('podium', dependencies: program, link_language: 'cpp', install: true, install_rpath: toolkit_rpath)

install_subdir('suites', install_dir: get_option('datadir') / 'podium')
install_data('completion.bash', rename: 'podium', install_dir: get_option('datadir') / 'bash-completion/completions')
