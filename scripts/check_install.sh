#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a wheel and from a git URL, and runs `measure` and `demo` in each.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$project" clone
python3 -m pip wheel --quiet --no-deps --wheel-dir wheels ./clone
rm -rf clone

for source in wheels/*.whl "git+file://$project"; do
  python3 -m venv --clear env
  env/bin/pip install --quiet --disable-pip-version-check "$source"
  env/bin/python - <<'PYTHON'
import cv2
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from vision.simulated.camera import SimulatedCamera, World
from vision.simulated.rig import place_camera

source = TableSource.example("free")
table = source.table()
world = World(table, place_camera(table.size, source.optics(table)), GAMES["free"].lay_out(table))
cv2.imwrite("photo.jpg", SimulatedCamera(world).read().grey)
open("table.toml", "w", encoding="utf-8").write(source.text)
PYTHON
  env/bin/tablesight measure table.toml photo.jpg --map map.png | grep '30 models: 30 seen'
  rm -f demo.log
  env/bin/tablesight demo --port 0 >demo.log &
  until address=$(grep -so 'http://[^ ]*' demo.log); do kill -0 $! && sleep 0.2; done
  for path in "" static/{dashboard/dashboard.js,map/map.css,icon.svg,home-screen/{app.webmanifest,icon-180.png}}; do
    curl -fsS -o /dev/null "$address$path"
  done
  curl -fsS "${address}api/table" | grep -o '"settled":true'
  kill $! && wait $!
  echo "It works from $source"
done
