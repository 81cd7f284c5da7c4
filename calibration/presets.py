"""Cameras known by name. A focal length is the lens's over the pixel pitch: the quoted angles of view are 5 % off."""

from calibration.lens import FROM_MODEL, Lens

PRESETS = {
    "pi-module-2": Lens.ideal((3280, 2464), 3.04 / 0.00112, FROM_MODEL),
    "pi-module-3": Lens.ideal((4608, 2592), 4.74 / 0.0014, FROM_MODEL),
    "pi-module-3-wide": Lens.ideal((4608, 2592), 2.75 / 0.0014, FROM_MODEL),
}
