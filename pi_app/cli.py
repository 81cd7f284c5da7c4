"""The `tablesight` command. Each command imports its own parts, so that none waits for another's."""

import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from rules.table.errors import TablesightError
from rules.table.words import one_of

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 takes any free one.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on; 0.0.0.0 lets phones in.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that games are kept in.")]
Names = Annotated[list[str] | None, typer.Option(metavar="HOSTNAME", help="Another host name to answer to.")]
PinNumbers = Annotated[
    str,
    typer.Option(
        metavar="NAME=N,…", help="BCM numbers for next (17), confirm (27), back (22), led and buzzer; or none."
    ),
]


def _known_game(typed: str) -> str:
    from rules.games.registry import GAMES

    try:
        return one_of(typed, GAMES, "game")
    except ValueError as error:
        raise TablesightError(f"--game: {error}") from None


GameName = Annotated[str, typer.Option(metavar="G", callback=_known_game, help="The game to play.")]


def _show_version(asked: bool) -> None:
    if asked:
        print(version("tablesight"))
        raise typer.Exit


@app.callback()
def tablesight(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An overhead camera that measures and scores miniature wargames."""


@app.command()
def measure(
    table: Annotated[Path, typer.Argument(help="The table file.")],
    source: Annotated[Path, typer.Argument(help="A photo, a folder of frames or a video.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each frame.")] = False,
    map_file: Annotated[Path | None, typer.Option("--map", metavar="FILE.png", help="Draw the table.")] = None,
) -> None:
    """Measure a table from a photo, a folder of frames or a video."""
    from pi_app.measure_command import run

    run(table, source, as_json, map_file)


@app.command()
def serve(
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="The table file.")] = None,
    camera: Annotated[str, typer.Option(metavar="usb:N|PATH", help="A camera, photo, folder or video.")] = "usb:0",
    port: Port = 8000,
    host: Host = "0.0.0.0",
    name: Names = None,
    data: Data = None,
    pins: PinNumbers = "",
) -> None:
    """Run the dashboard on a real table."""
    from pi_app.buttons.pins import Pins
    from pi_app.server import serve_until_stopped
    from pi_app.serving import Settings, real_station

    with real_station(table, camera, Settings(host, port, name or (), data, Pins.parse(pins))) as server:
        serve_until_stopped(server)


@app.command()
def demo(
    game: GameName = "free",
    port: Port = 8000,
    host: Host = "127.0.0.1",
    name: Names = None,
    data: Data = None,
    pins: PinNumbers = "",
) -> None:
    """Run the dashboard on a simulated table, with no hardware."""
    from pi_app.buttons.pins import Pins
    from pi_app.server import serve_until_stopped
    from pi_app.serving import Settings, demo_station

    with demo_station(game, Settings(host, port, name or (), data, Pins.parse(pins))) as server:
        serve_until_stopped(server)


@app.command()
def autoplay(
    game: GameName = "simple",
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed plays the same game.")] = None,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="Play this table and its game instead.")] = None,
    option: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="One of the game's options.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each event.")] = False,
) -> None:
    """Have the automatic player play both sides of a whole game."""
    from pi_app.autoplay_command import run

    run(game, seed, table, option or (), as_json)


def main() -> None:
    # OpenCV and FFmpeg would print their own complaints above the one that says what to do.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # The matrices are small, so extra threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show is no reason to stop
    try:
        app(prog_name="tablesight")
    except TablesightError as error:
        sys.exit(f"Error: {error}")
