# The public headers, gathered in one folder so that they include each other by their bare names.
sed = find_program('sed')
foreach header : [
  'harness/core/scalar.hpp',
  'harness/core/view.hpp',
  'kernels/api/matrix.cuh',
  'kernels/api/podium.cuh',
  'kernels/api/podium.h',
  'kernels/elementwise/apply.cuh',
  'reference/elementwise/arithmetic.hpp',
]
  configure_file(
    input: meson.project_source_root() / header,
    output: '@PLAINNAME@',
    command: [sed, 's|^#include ".*/|#include "|', '@INPUT@'],
    capture: true,
    install_dir: get_option('includedir') / 'podium',
  )
endforeach
