"""Where frames come from: a Pi camera, a USB camera, or files. The names here are public."""

from vision.sources.files import Folder, Photo, Video, frame_of, open_file, read_photo

__all__ = ["Folder", "Photo", "Video", "frame_of", "open_file", "read_photo"]
