variant_files += [
  'blocksquare/per_block.cu',
  'blocksquare/cublas.cpp',
  'blocksquare/best.cpp',
]

piece_files += 'blocksquare/pipeline.cpp'
