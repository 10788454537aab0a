#!/bin/sh
# Prints the commit of the sources in $1. A copy without git history can state it in PODIUM_COMMIT.
cd "$1" || exit
# shellcheck disable=SC2016  # git archive, and so meson dist, puts the commit here.
archived='$Format:%H$'
case $archived in
  *:*) archived=unknown ;;
  *) archived=$(printf %.12s "$archived") ;;
esac
if [ ! -e .git ] || ! commit=$(git rev-parse --short=12 HEAD 2>/dev/null); then
  echo "${PODIUM_COMMIT:-$archived}"
elif [ -n "$(git status --porcelain -- bench harness kernels reference meson.build meson_options.txt)" ]; then
  echo "$commit-dirty"
else
  echo "$commit"
fi
