#!/usr/bin/env bash
# Usage: use_header.sh RELEASE LIBRARY
# Holds today's podium.h and libpodium.so, in the folder LIBRARY, to the header in the folder RELEASE. Then runs that
# folder's solve.c twice: built with the released header, and with today's.
set -euo pipefail

release=$1 library=$2
header=$release/podium/podium.h

# C refuses a second declaration that differs from the first.
{
  echo '#include <podium/podium.h>'
  grep -oE 'PODIUM_\w+ = [0-9]+' "$header" | sed -E 's/(.*) = (.*)/_Static_assert(\1 == \2, "\1 has changed");/'
  grep -oE '^[a-z].* \*?\w+\(' "$header" | sed -E 's/.*\b(\w+)\($/void* address_of_\1 = (void*)\1;/'
  awk '/^typedef / { print } /^[a-z].*\(/ { open = 1 } open { print } /;/ { open = 0 }' "$header"
} >promises.c

compile() { "${CC:-gcc}" -std=c11 -Werror "$@" "-L$library" "-Wl,-rpath,$library" -lpodium; }
compile "-I$release" "$release/solve.c" -o released
compile "-I$library" "$release/solve.c" promises.c -o today
for program in released today; do "$(dirname -- "$0")/../library/with_runtimes" "$library/libpodium.so" "./$program"; done
