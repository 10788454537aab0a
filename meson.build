project(
  'podium', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=2'],
)

root = include_directories('.')
fmt = dependency('fmt', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')
threads = dependency('threads')

# Designated initialisers name the fields that differ from their defaults.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')

subdir('harness')
subdir('tests')
