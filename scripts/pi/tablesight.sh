#!/bin/sh
# The tablesight command on a Pi. What touches the station's own files or hardware runs as its user.
program=/opt/tablesight/current/bin/tablesight
case ${1:-} in
  doctor | pin) ;;
  *) exec "$program" "$@" ;;
esac
[ "$(id -u)" -eq 0 ] || exec sudo "$0" "$@"
cd /var/lib/tablesight || exit
exec runuser -u tablesight -- env TABLESIGHT_DATA=/var/lib/tablesight "$program" "$@"
