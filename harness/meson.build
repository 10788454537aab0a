subdir('files')
subdir('results')
subdir('report')
subdir('compare')
