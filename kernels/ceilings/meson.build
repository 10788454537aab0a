piece_files += [
  'ceilings/portable.cu',
  'ceilings/wgmma_sm90.cu',
]
