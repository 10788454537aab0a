tilings = executable('podium-tilings', 'tilings.cpp', dependencies: program, link_language: 'cpp')
