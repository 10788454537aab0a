project(
  'podium', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: [
    'cpp_std=c++20', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=2',
    # conda's pkg-config takes the prefix to lie two folders above the .pc file.
    'libdir=lib', 'pkgconfig.relocatable=true',
  ],
)

if get_option('wheel_from') != ''
  built = get_option('wheel_from')
  wheel_binaries = {'podium': built / 'bench/podium', 'libpodium.so': built / 'kernels/api/libpodium.so'}
  subdir('python')
  subdir_done()
endif

with_program = get_option('program').disable_auto_if(meson.is_subproject()).allowed()

root = include_directories('.')
fmt = dependency('fmt', include_type: 'system')
threads = dependency('threads')
openblas = dependency('openblas', include_type: 'system')
join_sources = find_program('scripts/join-sources')

# Designated initialisers name only the fields that differ from their defaults. And g++ 12 sees overlapping copies
# in ordinary std::string code.
add_project_arguments(
  meson.get_compiler('cpp').get_supported_arguments('-Wno-missing-field-initializers', '-Wno-restrict'),
  language: 'cpp',
)

with_cuda = add_languages('cuda', required: get_option('cuda'), native: false)
nvcc_version = with_cuda ? meson.get_compiler('cuda').version().split()[0] : ''
if with_cuda and nvcc_version.version_compare('<12.4')
  too_old = 'nvcc is version @0@, and the GPU variants need 12.4 or later'.format(nvcc_version)
  assert(not get_option('cuda').enabled(), too_old)
  warning(too_old)
  with_cuda = false
endif
recorded_cuda_flags = []
# Installed files keep the way to the toolkit's libraries, which the loader seldom knows.
toolkit_rpath = ''
if with_cuda
  cuda = dependency('cuda', modules: ['cudart', 'cublas', 'cublasLt', 'cusolver'], include_type: 'system')
  nvcc = 'nvcc'
  foreach word : meson.get_compiler('cuda').cmd_array()
    nvcc = word.endswith('/nvcc') ? word : nvcc
  endforeach
  fs = import('fs')
  toolkit = fs.parent(fs.parent(find_program(nvcc).full_path()))
  toolkit_rpath = toolkit / (fs.is_dir(toolkit / 'lib64') ? 'lib64' : 'lib')
  links_without_toolkit = meson.version().version_compare('<1.5')
  if links_without_toolkit
    # Older Mesons tell only nvcc where the toolkit's libraries are, and the C++ compiler links.
    add_project_link_arguments('-L' + toolkit / 'lib64', '-L' + toolkit / 'lib', language: 'cpp')
  endif

  # nvcc's warning 445 mistakes a template lambda without parameters for a function that cannot be called.
  cuda_flags = ['-std=c++20', '--expt-relaxed-constexpr', '--diag-suppress=445']
  cuda_flags += '-Xcompiler=-Wno-missing-field-initializers,-Wno-restrict'
  if get_option('werror')
    cuda_flags += '-Werror=all-warnings'
  endif
  portable_flags = []
  known_archs = run_command(nvcc, '--list-gpu-arch', check: true).stdout().replace('compute_', '').split()
  foreach entry : get_option('gpu_archs')
    arch = entry.split('-virtual')[0]
    assert(arch in known_archs and arch.to_int() >= 75,
           'gpu_archs has @0@. Podium needs 75 or more, and nvcc @1@ knows @2@'.format(arch, nvcc_version, ', '.join(known_archs)))
    portable_flags += entry == arch ? ['-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)] : []
    if entry != arch or entry == get_option('gpu_archs')[-1]
      portable_flags += '-gencode=arch=compute_@0@,code=compute_@0@'.format(arch)
    endif
  endforeach
  portable_flags += get_option('optimise_kernels') ? [] : ['--Ofast-compile=max']
  hopper_flags = ['-gencode=arch=compute_90a,code=sm_90a']
  recorded_cuda_flags = portable_flags + hopper_flags
  if arch.to_int() < 90
    # Such a build never runs Hopper's kernels, even on Hopper. They have only to link.
    hopper_flags = ['-gencode=arch=compute_90a,code=compute_90a']
    hopper_flags += nvcc_version.version_compare('>=13') ? ['--Ofast-compile=max'] : []
    recorded_cuda_flags = portable_flags
  elif get_option('werror') and nvcc_version.version_compare('>=13')
    # A spilled register or a serialised wgmma costs these kernels much of their speed. They are tuned with CUDA 13.
    hopper_flags += '-Xptxas=--warn-on-spills,--warning-as-error'
  endif
endif

test_libraries = []
if with_program
  test_libraries += dependency('gtest', main: true, required: get_option('tests'), include_type: 'system')
  test_libraries += dependency('gmock', required: get_option('tests'), include_type: 'system')
endif
subdir('pch')

# Each folder lists its CUDA files here, by their paths from the root. Those named *_sm90.cu are for Hopper alone.
cuda_files = []
if with_program
  json = dependency('nlohmann_json', include_type: 'system')
  subdir('harness')
else
  subdir('harness/base')
  subdir('harness/core')
  subdir('harness/device')
endif
subdir('reference')
subdir('kernels')

# Older Mesons do not rebuild a .cu file when a header changes, unless nvcc is told where to list them.
needs_depfile_flags = meson.version().version_compare('<1.4')
# A parent project's debug build would add -G, which ruins these kernels.
kernel_options = meson.is_subproject() ? ['buildtype=release', 'optimization=3', 'debug=false'] : []
cuda_units = {}
joined = []
foreach name, members : joined_cuda_files
  paths = []
  foreach member : members
    paths += member.startswith('../') ? member.substring(3) : 'kernels' / member
  endforeach
  cuda_units += {name: paths}
  joined += paths
endforeach
foreach file : cuda_files
  cuda_units += file in joined ? {} : {file.replace('.cu', '').underscorify(): [file]}
endforeach

gpu_code = [kernels_host]
executor_code = []
foreach name, paths : with_cuda ? cuda_units : {}
  flags = cuda_flags + (name.endswith('_sm90') ? hopper_flags : portable_flags)
  if needs_depfile_flags
    flags += ['-MD', '-MF', meson.current_build_dir() / 'libcuda_@0@.a.p/meson-generated_.._@0@.cu.o.d'.format(name)]
  endif
  unit = custom_target(output: name + '.cu', command: [join_sources, paths], depend_files: paths, capture: true)
  gpu_code += static_library(
    'cuda_' + name, unit, cuda_args: flags, include_directories: root, dependencies: cuda, override_options: kernel_options,
  )
  executor_code += paths[0].contains('harness/') ? [gpu_code[-1]] : []
endforeach
kernels = declare_dependency(link_whole: gpu_code, dependencies: device)

subdir('kernels/api')
if with_program
  # The rest of the harness carries a library with the executor's code.
  foreach folder : ['worker/python', 'judge', 'contest', 'live']
    subdir('harness' / folder)
  endforeach
  subdir('bench')
  subdir('tests')
  install_subdir('examples', install_dir: get_option('datadir') / 'podium')
  install_subdir('docs', strip_directory: true, install_dir: get_option('datadir') / 'doc/podium')
endif
if get_option('wheel')
  wheel_binaries = {'podium': podium, 'libpodium.so': libpodium}
  subdir('python')
endif

summary(
  {'CUDA': with_cuda, 'GPU architectures': with_cuda ? get_option('gpu_archs') : 'none', 'Program': with_program},
  bool_yn: true,
)
