subdir('files')
subdir('results')
subdir('report')
