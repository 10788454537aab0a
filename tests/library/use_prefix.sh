#!/usr/bin/env bash
# Usage: use_prefix.sh PREFIX [CHECK...]
# Uses an installed Podium as a user would, writing into the current directory. By default it makes every check.
# Status 77 means that a tool for a check is missing.
set -euo pipefail

here=$(dirname -- "$(realpath -- "$0")")
prefix=$1
shift
podium=$prefix/bin/podium
examples=$prefix/share/podium/examples
library=$(find "$prefix" -name libpodium.so.0)
PKG_CONFIG_PATH=$(dirname -- "$library")/pkgconfig
export PKG_CONFIG_PATH PODIUM_CACHE_DIR=$PWD/cache

fail() {
  echo "$*" >&2
  exit 1
}

skip() {
  echo "$*" >&2
  exit 77
}

# expect TEXT PATTERN
expect() { [[ $1 =~ $2 ]] || fail "expected /$2/ in: $1"; }

# run_example PROGRAM ARGUMENT...
run_example() {
  LD_LIBRARY_PATH=$(dirname -- "$library")${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$here/with_runtimes" "$library" "$@"
}

check_run() {
  CUDA_VISIBLE_DEVICES='' "$podium" run add --size 33x65 --budget 0.05 --out run
  expect "$(<run/results.json)" '"verdict": *"passed"'
  "$podium" list quick | cmp - "$prefix/share/podium/suites/quick.json"
}

check_judge() {
  "$podium" new add entry.c
  CUDA_VISIBLE_DEVICES='' "$podium" judge entry.c --size 33x65 --max-flops 1e4 --out judged
  expect "$(<judged/results.json)" '"variant": *"entry"'
}

check_contest() {
  "$podium" contest --init contest
  mkdir contest/submissions/team
  # The smallest problem, to be quick.
  sed -i -e 's/"gemm"/"add"/' -e '/"hidden"/s/\[.*\]/["64"]/' -e 's/"sampling_s": 1/"sampling_s": 0.1/' contest/contest.json
  "$podium" new add contest/submissions/team/add.c
  CUDA_VISIBLE_DEVICES='' "$podium" contest contest
  expect "$(<contest/results/leaderboard.csv)" ',passed,'
  [[ -s contest/results/leaderboard.html ]] || fail "the contest has no leaderboard"
}

# It has a problem of its organiser's, which the program compiles.
check_example_contest() {
  CUDA_VISIBLE_DEVICES='' "$podium" contest "$examples/contest" --out example --ledger ledger
  expect "$(<example/leaderboard.csv)" ',passed,'
}

# Prints the completions of the last word.
completions() {
  COMP_WORDS=("$podium" "$@") COMP_CWORD=$#
  _podium "$podium" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

check_completion() {
  # shellcheck source=bench/completion.bash
  source "$prefix/share/bash-completion/completions/podium"
  expect "$(completions ru)" '^run$'
  expect "$(completions run ge)" '^gemm$'
  expect "$(completions run qu)" '^quick$'
  expect "$(completions run gemm --dt)" '^--dtype$'
  expect "$(completions run add --dtype f32,i)" '^f32,i32$'
  expect "$(completions run add --variants '')" '^best naive openblas sequential threaded$'
  expect "$(completions report --format g)" '^gbench$'
  expect "$(completions run --out '')" '^$'
}

check_exports() {
  local declared exported
  declared=$(grep -oE '^[a-z].* \*?(podium_|self)\w+\(' "$prefix/include/podium/podium.h" | grep -oE '\w+\($' | tr -d '(' | sort)
  exported=$(nm -D --defined-only --extern-only "$library" | awk '{ print $3 }' | sort)
  diff <(echo "$declared") <(echo "$exported") || fail "the library's names are not the header's"
  [[ $(ldd "$library") != *libbenchmark* ]] || fail "the library needs Google Benchmark"
}

check_c() {
  local flags
  read -ra flags <<<"$(pkg-config --cflags --libs podium) ${LDFLAGS:-}"
  "${CC:-gcc}" -std=c99 -Wall -Wextra -Wpedantic -Werror "$examples/library/solve.c" "${flags[@]}" -o solve
  expect "$(run_example ./solve)" 'x = 2 3 -1'
  expect "$(CUDA_VISIBLE_DEVICES='' run_example ./solve)" 'OpenBLAS on the CPU.*x = 2 3 -1'
}

check_python() {
  local python
  for python in "${PODIUM_PYTHON:-python3}" /usr/bin/python3; do
    "$python" -c 'import numpy' 2>/dev/null || continue
    run_example "$python" "$examples/library/with_numpy.py"
    return
  done
  skip "no Python has NumPy"
}

# Without a card the example can only say what is missing.
check_cuda() {
  local flags
  command -v nvcc >/dev/null || skip "there is no nvcc"
  read -ra flags <<<"$(pkg-config --cflags --libs podium)"
  nvcc ${CONDA_PREFIX:+-Xlinker "-rpath-link=$CONDA_PREFIX/lib"} -std=c++20 --extended-lambda "$examples/library/matrices.cu" "${flags[@]}" -o matrices
  expect "$(run_example ./matrices 2>&1)" 'singular values = 3 1|no NVIDIA|built without CUDA'
}

(($# > 0)) || set -- run judge contest example_contest completion exports c python cuda
for check; do "check_$check"; done
