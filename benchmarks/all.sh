#!/usr/bin/env bash
# Measures docs/figures.md in one run, on an idle Linux machine, with the project's environment active.
# It needs ../shared, and takes a checkout of the last release to compare with.
set -uo pipefail
released=$(realpath "${1:?Give the folder of a checkout of the last release.}")
cd "$(dirname "$0")/.." || exit
tables=../shared/tables missed=()

measure() {
  printf '\n## %s\n' "$*"
  python "$@" || missed+=("$*")
}

measure -m benchmarks.painting 9
measure -m benchmarks.tracker $tables
for scorer in $tables/{score,mishaps,conditions}.py ../shared/recordings/score.py; do
  measure "$scorer"
done
measure -m benchmarks.serving $tables/big-game/{table.toml,photo.jpg}
measure -m benchmarks.pairs $tables/big-game/{table.toml,photo.jpg}
measure -m benchmarks.questions $tables/big-game "$released"
for name in no_anchors problem_report untagged dice presses watchers crossover untagged_moves attack_odds; do
  measure -m "benchmarks.$name"
done
for name in moves replay launch many_games; do
  measure -m "benchmarks.$name" "$released"
done

for each in "${missed[@]}"; do
  echo "Failed, or missed an aim: $each" >&2
done
[ ${#missed[@]} -eq 0 ]
