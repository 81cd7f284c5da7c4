# shellcheck shell=bash
# The hotspot and the full-screen browser. install.sh reads this, and each stays as it is until told otherwise.

hotspot_file=/etc/tablesight/hotspot.env
kiosk_unit=/etc/systemd/system/tablesight-kiosk.service

random_letters() {
  /usr/bin/python3 -c "import secrets; print(''.join(secrets.choice('acefhjkmnprtwxy') for _ in range($1)))"
}

# It starts at the next boot, since starting it now would cut off anyone who is here over Wi-Fi.
add_hotspot() {
  local name=NAME password=PASSWORD
  [ ! -e $hotspot_file ] || return 0
  apt_install network-manager dnsmasq-base
  is_dry_run || name=Tablesight-$(random_letters 4) password=$(random_letters 12)
  run nmcli connection add type wifi con-name tablesight ifname wlan0 ssid "$name" mode ap \
    connection.autoconnect yes connection.autoconnect-priority 100 802-11-wireless.band bg ipv4.method shared \
    wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.psk "$password" ||
    fail "NetworkManager refused the hotspot. Check that it is running, and that the Wi-Fi country is set."
  run install -D -m 600 /dev/null $hotspot_file
  run sh -c "(echo TABLESIGHT_WIFI_NAME=$name; echo TABLESIGHT_WIFI_PASSWORD=$password) >$hotspot_file"
}

remove_hotspot() {
  is_dry_run || [ -e $hotspot_file ] || return 0
  run rm -rf /etc/tablesight
  run nmcli connection delete tablesight || true # the owner may have deleted it already
}

describe_hotspot() {
  [ -e $hotspot_file ] || return 0
  local name password
  name=$(sed -n 's/.*_NAME=//p' $hotspot_file) password=$(sed -n 's/.*_PASSWORD=//p' $hotspot_file)
  echo "From its next start, the Pi makes the Wi-Fi network $name, with the password $password."
  echo "Join that, and open http://10.42.0.1:8000/"
}

add_kiosk() {
  apt_install cage chromium libpam-systemd
  id tablesight-kiosk >/dev/null 2>&1 ||
    run useradd --system --user-group --create-home --home-dir /var/lib/tablesight-kiosk --shell /usr/sbin/nologin tablesight-kiosk
  run install -m 644 scripts/pi/tablesight-kiosk.service $kiosk_unit
  run systemctl enable --quiet tablesight-kiosk
  is_dry_run || echo "From its next start, the Pi's own display shows the game."
}

remove_kiosk() {
  is_dry_run || [ -e $kiosk_unit ] || return 0
  run systemctl disable --quiet --now tablesight-kiosk
  run rm -f $kiosk_unit
}
