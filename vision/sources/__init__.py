"""Where frames come from: a Pi camera, a USB camera, or files. The names here are public."""

from vision.frames import FRAMES_A_SECOND, Frame, Picture, Source
from vision.sources.files import Folder, Photo, Video, frame_of, open_file, read_photo
from vision.sources.pictures import SUFFIXES, NoPictureError, check_size, lens_of, read_picture

__all__ = [
    "FRAMES_A_SECOND",
    "SUFFIXES",
    "Folder",
    "Frame",
    "NoPictureError",
    "Photo",
    "Picture",
    "Source",
    "Video",
    "check_size",
    "frame_of",
    "lens_of",
    "open_file",
    "read_photo",
    "read_picture",
]
