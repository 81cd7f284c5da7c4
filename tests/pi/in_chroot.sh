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
rm -rf "$root/checkout" "$root"/{var/lib,etc}/tablesight "$root/stand-ins/systemctl.log"
mkdir "$root/checkout"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$root/checkout"

first=$(inside /checkout/setup.sh pi --hotspot --kiosk | grep "PIN is")
station play
second=$(inside /checkout/setup.sh pi | grep "PIN is")
station resume
[ "$first" = "$second" ]
[ "$(find "$root/opt/tablesight" -mindepth 1 -maxdepth 1 -type d | wc -l)" -eq 1 ]
[ "$(grep -c '^restart tablesight' "$root/stand-ins/systemctl.log")" -eq 2 ]
echo "A second install kept the game and the PIN."

grep -qx mode=ap "$root/stand-ins/hotspot"
grep -qx "psk=$(sed -n 's/.*PASSWORD=//p' "$root/etc/tablesight/hotspot.env")" "$root/stand-ins/hotspot"
echo "nmcli accepts the hotspot, and the second install kept it."

rm -f "$root/root/saved.zip"
inside env -C /root tablesight backup saved.zip
rm "$root/var/lib/tablesight/tablesight.sqlite3"*
inside env -C /root tablesight restore saved.zip
station resume

systemd-analyze verify --root "$root" --recursive-errors=no tablesight{,-kiosk,-shutdown}.service tablesight-shutdown.path
echo "systemd-analyze passes the units."

inside env LIBCAMERA_LOG_LEVELS='*:FATAL' "$python" -I /checkout/tests/pi/real_camera.py

inside /checkout/setup.sh pi --uninstall
[ ! -e "$root/opt/tablesight" ]
[ ! -e "$root/stand-ins/hotspot" ]
[ -z "$(find "$root/etc" -name 'tablesight*')" ]
[ -s "$root/var/lib/tablesight/tablesight.sqlite3" ]
echo "All passed."
