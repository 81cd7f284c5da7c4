"""A network camera on GStreamer's RTSP server, for Debian's own Python: rtsp_server.py PORT USER PASSWORD.

It prints its port, and then sends in H.264 whichever JPEG file was last named on standard input.
"""

import sys
import threading
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

port, user, password = sys.argv[1:]
showing, sources = [Path(input()).read_bytes()], []


def follow_input():
    for line in sys.stdin:
        showing[0] = Path(line.strip()).read_bytes()
    loop.quit()


def send():
    for source in sources:
        source.emit("push-buffer", Gst.Buffer.new_wrapped(showing[0]))
    return True


def connect(_factory, media):
    sources.append(source := media.get_element().get_by_name("camera"))
    media.connect("unprepared", lambda _: sources.remove(source))


Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    "appsrc name=camera is-live=true do-timestamp=true format=time caps=image/jpeg,framerate=10/1 ! jpegdec "
    "! videoconvert ! video/x-raw,format=I420 "
    "! x264enc threads=1 tune=zerolatency speed-preset=ultrafast key-int-max=10 pass=quant quantizer=18 "
    "! rtph264pay name=pay0"
)
factory.connect("media-configure", connect)
role = "viewer, media.factory.access=(boolean)true, media.factory.construct=(boolean)true"
factory.add_role_from_structure(Gst.Structure.new_from_string(role))
token = GstRtspServer.RTSPToken()
token.set_string("media.factory.role", "viewer")
auth = GstRtspServer.RTSPAuth()
auth.set_supported_methods(2)  # digest, as network cameras ask for
auth.add_digest(user, password, token)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/video", factory)
server.attach()
print(server.get_bound_port(), flush=True)
loop = GLib.MainLoop()
GLib.timeout_add(100, send)
threading.Thread(target=follow_input, daemon=True).start()
loop.run()
