# shellcheck shell=bash
# What the scripts share: installing what is missing, finding CUDA, and building. See docs/building.md.

root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
build_dir=$(realpath -m -- "${PODIUM_BUILD_DIR:-$root/build}")
read -ra cxx <<<"${CXX:-g++}"

# Needs go by the names of their Debian packages.
# shellcheck disable=SC2034  # The scripts use it.
build_needs=(g++ meson ninja-build pkg-config libopenblas-dev liblapacke-dev libfmt-dev libcli11-dev
  nlohmann-json3-dev libbenchmark-dev zlib1g-dev libssl-dev)
# Without these, only imports and the server are missing.
optional_needs=(libarchive-dev libcpp-httplib-dev)
test_needs=(libgtest-dev libgmock-dev)
# shellcheck disable=SC2034
lint_needs=(clang-22 clang-format-22 clang-tidy-22 shellcheck)

say() { printf 'podium: %s\n' "$*" >&2; }

# The machine failed.
die() {
  say "$*"
  exit 3
}

has_program() { command -v -- "$1" >/dev/null; }

# lock FD WHAT: takes the lock on an open file, and says so if it has to wait.
lock() {
  flock -n "$1" && return
  say "waiting for another $2"
  flock "$1" || die "cannot lock the $2"
}

# ---- Installing ----

# has_library MODULE HEADER
has_library() {
  local flags
  read -ra flags <<<"${CXXFLAGS:-}"
  pkg-config --exists "$1" 2>/dev/null ||
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | "${cxx[@]}" "${flags[@]}" -E -xc++ - &>/dev/null
}

# Whether what a package provides is there, however it was installed.
has_need() {
  case $1 in
    g++) has_program "${cxx[0]}" ;;
    ninja-build) has_program ninja ;;
    bubblewrap) has_program bwrap ;;
    llvm-22) has_program llvm-symbolizer-22 ;;
    librsvg2-bin) has_program rsvg-convert ;;
    poppler-utils) has_program pdftotext ;;
    texlive-pictures) has_program pdflatex && kpsewhich pgfplots.sty booktabs.sty >/dev/null ;;
    libopenblas-dev) has_library openblas openblas_config.h ;;
    liblapacke-dev) has_library lapacke lapacke.h ;;
    libfmt-dev) has_library fmt fmt/core.h ;;
    libcli11-dev) has_library CLI11 CLI/CLI.hpp ;;
    nlohmann-json3-dev) has_library nlohmann_json nlohmann/json.hpp ;;
    libbenchmark-dev) has_library benchmark benchmark/benchmark.h ;;
    libarchive-dev) has_library libarchive archive.h ;;
    libcpp-httplib-dev) has_library cpp-httplib httplib.h ;;
    zlib1g-dev) has_library zlib zlib.h ;;
    libssl-dev) has_library libcrypto openssl/sha.h ;;
    python3-numpy) python3 -c 'import numpy' 2>/dev/null || /usr/bin/python3 -c 'import numpy' 2>/dev/null ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    libclang-rt-22-dev) compgen -G '/usr/lib/llvm-22/lib/clang/*/lib/linux/libclang_rt.fuzzer-*.a' >/dev/null ;;
    libgtest-dev) has_library gtest gtest/gtest.h ;;
    # Meson can build GoogleMock from the sources that come with libgtest-dev.
    libgmock-dev) has_library gmock gmock/gmock.h || [[ -f /usr/src/googletest/googlemock/src/gmock-all.cc ]] ;;
    *) has_program "$1" ;;
  esac
}

# Prints those of its arguments that are missing, on one line.
missing_needs() {
  local need missing=()
  for need; do has_need "$need" || missing+=("$need"); done
  echo "${missing[*]}"
}

apt_install() {
  local admin=(env DEBIAN_FRONTEND=noninteractive)
  local options=(-qq -y -o DPkg::Lock::Timeout=300 -o Acquire::Retries=1 -o Acquire::http::Timeout=20)
  local remedy="As root on Debian or Ubuntu, run: apt-get install $*"
  has_program apt-get || die "missing: $*. There is no apt-get here; install their equivalents and try again."
  if ((EUID != 0)); then
    has_program sudo || die "missing: $*. There is no sudo here. $remedy"
    admin=(sudo "${admin[@]}")
  fi

  say "installing $*"
  "${admin[@]}" true || die "missing: $*. sudo was refused. $remedy"
  if compgen -G '/var/lib/dpkg/updates/*' >/dev/null; then
    say "finishing an interrupted installation"
    "${admin[@]}" dpkg --configure -a || true
  fi
  # One unreachable source fails the update, though the others may do.
  "${admin[@]}" apt-get "${options[@]}" update || true
  "${admin[@]}" apt-get "${options[@]}" --no-install-recommends install "$@" ||
    die "missing, and apt-get could not install: $*. Is the network up? $remedy"
}

# Installs those of its arguments that are missing. If none is, it touches neither apt nor the network.
install_needs() {
  local missing
  [[ -n $(missing_needs "$@") ]] || return 0
  {
    lock 8 installation
    read -ra missing <<<"$(missing_needs "$@")"
    ((${#missing[@]} == 0)) || apt_install "${missing[@]}" 8<&-
  } 8<"$root/scripts/common.sh" </dev/null >&2
  hash -r
  read -ra missing <<<"$(missing_needs "$@")"
  ((${#missing[@]} == 0)) || die "installed, but still not found: ${missing[*]}. Check PATH, CXX and PKG_CONFIG_PATH."
}

# ---- CUDA ----

oldest_cuda=12.4

# Sets nvcc to the first compiler that is new enough, and points the environment at its toolkit so that
# Meson pairs the two. If there is none, nvcc is empty and why_no_cuda says why.
find_cuda() {
  local candidate version toolkit
  nvcc=
  why_no_cuda="no nvcc in PATH, CUDA_PATH, CUDA_HOME or /usr/local/cuda"
  for candidate in "$(command -v nvcc)" {"${CUDA_PATH:-}","${CUDA_HOME:-}",/usr/local/cuda}/bin/nvcc; do
    [[ -x $candidate ]] || continue
    version=$("$candidate" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p') || true
    if ! printf '%s\n' "$oldest_cuda" "$version" | sort --version-sort --check=quiet; then
      why_no_cuda="$candidate is version ${version:-unknown}, and $oldest_cuda or later is needed"
      continue
    fi
    nvcc=$candidate
    [[ $(command -v nvcc) == "$nvcc" ]] || PATH=$(dirname -- "$nvcc"):$PATH
    toolkit=$(dirname -- "$(dirname -- "$(realpath -- "$nvcc")")")
    if [[ -d $toolkit/nvvm ]]; then export CUDA_PATH=$toolkit CUDA_HOME=$toolkit CUDA_ROOT=$toolkit; fi
    return
  done
}

# Prints the compute capabilities of this machine's cards that nvcc knows, as 86,90.
card_archs() {
  has_program nvidia-smi || return 0
  timeout 20 nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d '. ' |
    grep -Fxf <("$nvcc" --list-gpu-arch | sed 's/^compute_//') | sort -nu | paste -sd, || true
}

# ---- Building ----

# The stamp holds the compilers on its first line and all else that the set-up depends on on its second.
# It is empty while a set-up is unfinished, and absent from a directory that was set up by hand.
stamp=$build_dir/.podium-setup

is_configured() { [[ -f $build_dir/build.ninja && (-s $stamp || ! -e $stamp) ]]; }

configure() {
  local options=(-Dcuda=disabled) own_options archs compilers settings
  if is_configured && [[ ! -e $stamp ]]; then return; fi

  compilers="${cxx[*]} $("${cxx[@]}" --version | sed -n 1p)"
  if [[ -n $nvcc ]]; then
    compilers+=" $(realpath -- "$nvcc") $("$nvcc" --version | tail -n 1)"
    archs=$(card_archs)
    # Without a card, the oldest architecture's PTX alone, which every card's driver can compile.
    options=(-Dcuda=enabled "-Dgpu_archs=${archs:-75-virtual}")
  fi
  read -ra own_options <<<"${PODIUM_BUILD_OPTIONS:-}"
  options+=("${own_options[@]}")
  settings="$root $build_dir ${options[*]} ${CXXFLAGS:-} ${LDFLAGS:-} ${PKG_CONFIG_PATH:-}"
  settings+=" $(stat -Lc '%n %Y' -- "$(command -v meson)") lacks: $(missing_needs "${test_needs[@]}" "${optional_needs[@]}")"
  if is_configured && [[ $(<"$stamp") == "$compilers"$'\n'"$settings" ]]; then return; fi

  say "setting up $build_dir with ${options[*]}"
  [[ -n $nvcc ]] || say "building for the CPU alone: $why_no_cuda"
  if [[ -n $nvcc && -z $archs && ${own_options[*]} != *-D@(gpu_archs|cuda=disabled)* ]]; then
    say "no card here, so only the portable kernels are built; for an H100 elsewhere, set PODIUM_BUILD_OPTIONS=-Dgpu_archs=90"
  fi
  # Ninja notices new flags, but not a new compiler under the old name.
  if is_configured && [[ $(head -n 1 -- "$stamp") != "$compilers" ]]; then
    ninja -C "$build_dir" -t clean >/dev/null || true
  fi
  : >"$stamp"
  rm -rf -- "$build_dir/meson-private" "$build_dir/build.ninja"
  if ! meson setup "${options[@]}" "$build_dir" "$root" &>"$build_dir/setup.log"; then
    tail -n 20 -- "$build_dir/setup.log" >&2
    [[ -z $nvcc ]] || say "if CUDA is the cause, PODIUM_BUILD_OPTIONS=-Dcuda=disabled builds without it"
    die "the set-up failed; its output is in $build_dir/setup.log"
  fi
  printf '%s\n%s\n' "$compilers" "$settings" >"$stamp"
}

# compile TARGET...: silent if there is nothing to do.
compile() {
  [[ $(ninja -C "$build_dir" -n "$@" 2>&1) != *'no work to do'* ]] || return 0
  (cd -- "$build_dir" && ninja ${PODIUM_JOBS:+-j "$PODIUM_JOBS"} "$@") || die "the build failed"
}

# Runs a command that changes the build directory: one at a time, and away from the caller's stdin and stdout.
with_build_lock() {
  { mkdir -p -- "$build_dir" && touch -- "$build_dir/.podium-lock"; } ||
    die "cannot write to $build_dir; PODIUM_BUILD_DIR names another place"
  {
    lock 9 "build in $build_dir"
    "$@"
  } 9>"$build_dir/.podium-lock" </dev/null >&2
}

configure_and_compile() {
  configure
  compile "$@"
}

# build TARGET...
build() {
  find_cuda
  with_build_lock configure_and_compile "$@"
}
