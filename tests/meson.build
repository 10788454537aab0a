plain_gtest = test_libraries[0]
gmock = test_libraries[1]
if not plain_gtest.found() or not gmock.found()
  subdir_done()
endif
# What depends on this is not optimised, and starts from the precompiled header.
gtest = declare_dependency(
  compile_args: precompiled['testing']['cpp_args'],
  sources: precompiled['testing']['sources'],
  dependencies: [test_libraries, fmt, threads],
)

subdir('files')
subdir('harness')
subdir('program')
subdir('reference')
subdir('report')
subdir('judge')
subdir('contest')
subdir('matrices')
subdir('fuzz')
subdir('svd')
subdir('library')
if with_cuda
  subdir('cuda')
endif
