"""Where frames come from: a Pi camera, a USB camera, or files. The names here are public."""

from vision.frames import Frame, Source
from vision.sources.files import Folder, Photo, Video, frame_of, open_file, read_photo
from vision.sources.pictures import NoPictureError, read_picture

__all__ = [
    "Folder",
    "Frame",
    "NoPictureError",
    "Photo",
    "Source",
    "Video",
    "frame_of",
    "open_file",
    "read_photo",
    "read_picture",
]
