# A project of its own. It takes an installed Podium, or else the sources in subprojects/podium.
project('podium-examples', 'c', meson_version: '>=1.0.0')

podium = dependency('podium', fallback: 'podium')
executable('solve', 'solve.c', dependencies: podium)

if add_languages('cuda', required: false, native: false)
  executable('matrices', 'matrices.cu', cuda_args: ['-std=c++20', '--extended-lambda'], dependencies: podium)
endif
