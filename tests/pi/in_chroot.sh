#!/usr/bin/env bash
# The installer twice over, the service's command, and the camera on real picamera2, all inside a chroot.
# Run as root: tests/pi/in_chroot.sh FOLDER
set -euo pipefail
cd "$(dirname "$0")/../.."
root=${1:?Name a folder for the chroot.}
inside() { chroot "$root" env -i PATH=/stand-ins:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root "$@"; }
python=/opt/tablesight/current/bin/python
station() { inside env -C /var/lib/tablesight runuser -u tablesight -- "$python" - "$1" <tests/pi/station.py; }

tests/pi/make_chroot.sh "$root"
rm -rf "$root/checkout" "$root/var/lib/tablesight" "$root/stand-ins/systemctl.log"
mkdir "$root/checkout"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$root/checkout"

first=$(inside /checkout/setup.sh pi | tee /dev/stderr | grep "PIN is")
station play
second=$(inside /checkout/setup.sh pi | grep "PIN is")
station resume
[ "$first" = "$second" ]
[ "$(find "$root/opt/tablesight" -mindepth 1 -maxdepth 1 -type d | wc -l)" -eq 1 ]
[ "$(grep -c '^restart tablesight' "$root/stand-ins/systemctl.log")" -eq 2 ]
echo "A second install kept the game and the PIN."

systemd-analyze verify --root "$root" --recursive-errors=no tablesight.service
echo "systemd-analyze passes the unit."

inside env LIBCAMERA_LOG_LEVELS='*:FATAL' "$python" -I /checkout/tests/pi/real_camera.py

inside /checkout/setup.sh pi --uninstall
[ ! -e "$root/opt/tablesight" ]
[ -s "$root/var/lib/tablesight/tablesight.sqlite3" ]
echo "All passed."
