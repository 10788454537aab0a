variant_files += [
  'solve/column_wise.cu',
  'solve/blocked.cpp',
  'solve/refined.cu',
  'solve/cusolver.cu',
  'solve/cusolver_refined.cpp',
  'solve/best.cpp',
]

piece_files += [
  'solve/lu/elimination.cpp',
  'solve/lu/in_blocks.cu',
  'solve/lu/in_lanes.cu',
  'solve/lu/panel.cu',
  'solve/lu/small.cu',
  'solve/lu/strips.cu',
  'solve/lu/substitution.cu',
]
