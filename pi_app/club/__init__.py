"""Many tables at one club: each tells an MQTT broker its score, and a board shows them all."""
