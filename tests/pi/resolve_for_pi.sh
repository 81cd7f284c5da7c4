#!/usr/bin/env bash
# Shows that every dependency has a wheel for a Pi, with each system's own numpy.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' >"$work/needs"
for system in "3.11 1.24.2 36" "3.13 2.2.4 41"; do
  read -r python numpy glibc <<<"$system"
  printf '%s\n' "numpy==$numpy" opencv-python-headless==4.11.0.86 >"$work/constraints"
  mapfile -t platforms < <(seq -f '--platform=manylinux_2_%g_aarch64' 17 "$glibc")
  python3 -m pip download --quiet --only-binary=:all: --python-version "$python" --platform=manylinux2014_aarch64 \
    "${platforms[@]}" -c "$work/constraints" -r "$work/needs" --dest "$work/$python"
  echo "Python $python with numpy $numpy: $(find "$work/$python" -name '*.whl' | wc -l) wheels"
done
