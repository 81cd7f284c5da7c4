"""What the set-up wizard needs: the station's table file, a look through the camera, and calibrating."""
