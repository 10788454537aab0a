gtest = dependency('gtest', main: true, required: get_option('tests'), include_type: 'system')
gmock = dependency('gmock', required: get_option('tests'), include_type: 'system')
if not gtest.found() or not gmock.found()
  subdir_done()
endif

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
