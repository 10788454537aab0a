variant_files += [
  'elementwise/naive.cu',
  'elementwise/best.cu',
]
