# Compiles submissions, and examines them on the awkward cases.
judging = declare_dependency(
  link_with: static_library(
    'judging',
    'advice.cpp', 'build.cpp', 'build_cache.cpp', 'compiler.cpp', 'elf_file.cpp', 'examination.cpp', 'linkage.cpp',
    'ptxas_report.cpp', 'code_scan.cpp', 'source_files.cpp', 'starter.cpp', 'toolchain.cpp',
    dependencies: [measuring, dependency('dl')],
    kwargs: plumbing,
  ),
  dependencies: measuring,
)
