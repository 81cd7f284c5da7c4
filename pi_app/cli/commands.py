"""The `tablesight` command. Each command imports its own parts, so that none waits for another's."""

import gc
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rules.table.errors import TablesightError
from rules.table.words import one_of

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 takes any free one.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on; 0.0.0.0 lets phones in.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that games and settings are kept in.")]
Names = Annotated[list[str] | None, typer.Option(metavar="HOSTNAME", help="Another host name to answer to.")]
PinNumbers = Annotated[
    str | None,
    typer.Option(
        metavar="NAME=N,…", help="BCM numbers for next (17), confirm (27), back (22), led and buzzer; or none."
    ),
]
TableFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A table file, if not the one that was set up.")]
CameraName = Annotated[
    str | None,
    typer.Option(metavar="pi|usb:N|ADDRESS|PATH", help="A camera, stream, photo, folder, video or problem report."),
]
ServerPort = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="The running server's port, if it is not found.")
]


def _one_of(typed: str, known: Iterable[str], what: str) -> str:
    try:
        return one_of(typed, known, what)
    except ValueError as error:
        raise TablesightError(f"--{what}: {error}") from None


@contextmanager
def _importing() -> Iterator[None]:
    """Keep the garbage collector off what is imported here. It all stays in use, so searching it only takes time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _known_game(typed: str) -> str:
    with _importing():
        from rules.games.registry import GAMES

    return _one_of(typed, GAMES, "game")


GameName = Annotated[str, typer.Option(metavar="G", callback=_known_game, help="The game to play.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("tablesight"))
        raise typer.Exit


@app.callback()
def tablesight(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An overhead camera that measures and scores miniature wargames."""


@app.command()
def measure(
    table: Annotated[Path, typer.Argument(help="The table file, or by itself a problem report.")],
    source: Annotated[
        str | None, typer.Argument(help="A photo, a folder of frames, a video, a stream's address or a problem report.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each frame.")] = False,
    map_file: Annotated[Path | None, typer.Option("--map", metavar="FILE.png", help="Draw the table.")] = None,
    dice: Annotated[bool, typer.Option("--dice", help="Also read every die at rest.")] = False,
) -> None:
    """Measure a table from a photo, a folder of frames, a video, a stream or a problem report."""
    from pi_app.cli.measure import run

    run(table, source, as_json, map_file, dice)


@app.command()
def dice(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", help="Photos of dice, taken from above.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each photo.")] = False,
) -> None:
    """Read the dice in photos. They should be 20 to 60 pixels across."""
    from pi_app.cli.dice import run

    run(photos, as_json)


@app.command()
def serve(
    table: TableFile = None,
    camera: CameraName = None,
    port: Port = 8000,
    host: Host = "0.0.0.0",
    name: Names = None,
    data: Data = None,
    pins: PinNumbers = None,
) -> None:
    """Run the dashboard on a real table, or on a problem report."""
    with _importing():
        from pi_app.cli.report import replaying
        from pi_app.parts import Settings
        from pi_app.wiring import run
        from vision.sources.archive import is_archive

    if camera and is_archive(Path(camera)):
        with replaying(Path(camera), table) as (passing_data, pictures):
            run(Settings(host, port, name or (), passing_data, pins or "none", table, pictures))
    else:
        run(Settings(host, port, name or (), data, pins, table, camera))


@app.command()
def demo(
    game: GameName = "free",
    port: Port = 8000,
    host: Host = "127.0.0.1",
    name: Names = None,
    data: Data = None,
    pins: PinNumbers = None,
    untagged: Annotated[bool, typer.Option("--untagged", help="Play with no tags on the models.")] = False,
) -> None:
    """Run the dashboard on a simulated table, with no hardware."""
    with _importing():
        from pi_app.parts import SIMULATED, Settings
        from pi_app.wiring import run

    run(Settings(host, port, name or (), data, pins, camera=SIMULATED, demo=game, untagged=untagged))


@app.command()
def board(
    broker: Annotated[str, typer.Option(metavar="HOST[:PORT]", help="The club's MQTT broker.")] = "localhost",
    port: Port = 8001,
    host: Host = "0.0.0.0",
    name: Names = None,
) -> None:
    """Show every table of a club night on one screen."""
    from pi_app.cli.board import run
    from pi_app.club.broker import Broker

    try:
        parsed = Broker.parse(broker)
    except ValueError as error:
        raise TablesightError(f"--broker: {error}") from None
    run(parsed, host, port, name or ())


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")], data: Data = None) -> None:
    """Save every game, army, character and setting in one file."""
    from pi_app.cli.backup import back_up
    from pi_app.storage.folder import DataFolder

    back_up(file, DataFolder(data).path)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A backup.")], data: Data = None) -> None:
    """Put a backup in place of the data, which is kept beside it."""
    from pi_app.cli.backup import restore_backup
    from pi_app.storage.folder import DataFolder

    restore_backup(file, DataFolder(data).path)


@app.command("print")
def print_tags(
    table: Annotated[Path, typer.Argument(help="The table file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.pdf", help="Where to save it.")],
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="Either fits on both, at 100%.")] = "a4",
    only: Annotated[
        str,
        typer.Option(
            metavar="PART,…", help="Of anchors, objectives, pointers, models, spares, terrain, guide and board."
        ),
    ] = "",
    side: Annotated[str, typer.Option(metavar="NAME", help="Print this side's mounts, and no other's.")] = "",
) -> None:
    """Make a PDF of a table's tags and mounts, at true size."""
    from pi_app.storage.files import write_whole
    from pi_app.tables.source import TableSource
    from vision.printing.packs import chosen_parts, table_pack
    from vision.printing.sheets import PAPERS

    pdf = table_pack(TableSource.read(table).table(), chosen_parts(only), _one_of(paper, PAPERS, "paper"), side)
    write_whole(output, pdf)
    print(f"Saved {output}. Print it at 100%, and check its bar against a ruler.")


@app.command()
def calibrate(
    photos: Annotated[list[Path], typer.Argument(help="Photos of the board, or a folder of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.yml", help="Where to save the lens.")],
    squares: Annotated[str | None, typer.Option(metavar="9x6", help="The board's squares, across and down.")] = None,
    square: Annotated[str, typer.Option(metavar="LENGTH", help="The side of a square.")] = "27mm",
    marker: Annotated[str, typer.Option(metavar="LENGTH", help="The side of a marker.")] = "20mm",
    dictionary: Annotated[str, typer.Option(metavar="D", help="The markers' dictionary.")] = "DICT_5X5_100",
    legacy: Annotated[bool, typer.Option("--legacy", help="The board is from OpenCV before 4.6.")] = False,
    chessboard: Annotated[bool, typer.Option("--chessboard", help="Look only for a plain chessboard.")] = False,
) -> None:
    """Calibrate a lens from photos of the board that Tablesight prints, any chessboard, or another ChArUco board."""
    from pi_app.cli.calibrate import board_finder, run
    from vision.sources.stream_address import is_address

    if any(is_address(str(photo)) for photo in photos):
        raise TablesightError("To calibrate a stream, choose it in Set-up, whose last step takes the board's pictures.")
    run(photos, output, board_finder(squares, square, marker, dictionary, legacy, chessboard))


@app.command("import")
def import_list(
    roster: Annotated[Path, typer.Argument(help="An app's text or JSON, a BattleScribe file, or a CSV file.")],
    game: Annotated[str | None, typer.Option(metavar="G", help="The game that a CSV file's columns are for.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep it as an army, for New game to offer.")] = None,
    no_tags: Annotated[bool, typer.Option("--no-tags", help="Save it with no tags.")] = False,
    tag_leaders: Annotated[bool, typer.Option("--tag-leaders", help="Save it with one tag a unit.")] = False,
    base: Annotated[str, typer.Option(metavar="SIZE", help="The base of each model whose own is not known.")] = "",
    height: Annotated[str, typer.Option(metavar="SIZE", help="The height of each model whose own is not known.")] = "",
    counts: Annotated[str, typer.Option(metavar="N,N", help="The models in each unit that it does not count.")] = "",
    data: Data = None,
) -> None:
    """Read an army list, say what is in it, and perhaps save it."""
    from pi_app.cli.import_list import Saving, run
    from pi_app.storage.folder import DataFolder

    if save is None and (no_tags or tag_leaders or base or height):
        raise typer.BadParameter("these options are for an army that is saved. Add --save and a name for it.")
    if no_tags and tag_leaders:
        raise typer.BadParameter("choose either --no-tags or --tag-leaders.")
    saving = Saving(
        DataFolder(data), save or "", base, height, "none" if no_tags else "leader" if tag_leaders else "each"
    )
    run(roster, game and _known_game(game), as_json, None if save is None else saving, counts)


@app.command()
def doctor(table: TableFile = None, camera: CameraName = None, port: ServerPort = None, data: Data = None) -> None:
    """Check this station, and say how to mend each fault and whether it keeps up."""
    from pi_app.cli.doctor import run
    from pi_app.storage.folder import DataFolder

    raise typer.Exit(0 if run(DataFolder(data), table, camera, port) else 1)


@app.command()
def report(
    file: Annotated[Path, typer.Argument(help="The zip file to write, or - for standard output.")],
    table: TableFile = None,
    camera: CameraName = None,
    port: ServerPort = None,
    data: Data = None,
) -> None:
    """Save a problem report, for whoever helps you. Its pictures may show people."""
    from pi_app.cli.report import run
    from pi_app.storage.folder import DataFolder

    run(file, DataFolder(data), table, camera, port)


@app.command()
def pin(
    new: Annotated[bool, typer.Option("--new", help="Make another, which counts from the next start.")] = False,
    data: Data = None,
) -> None:
    """Show the owner's PIN."""
    from pi_app.storage.folder import DataFolder
    from pi_app.storage.owner import owner_of

    print(owner_of(DataFolder(data).path, renew=new).pin)


@app.command()
def autoplay(
    game: GameName = "simple",
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed plays the same game.")] = None,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="Play this table and its game instead.")] = None,
    option: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="One of the game's options.")] = None,
    gentle: Annotated[list[str] | None, typer.Option(metavar="SIDE", help="Play this side gently.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each event.")] = False,
) -> None:
    """Have the automatic player play both sides of a whole game."""
    from pi_app.cli.autoplay import run

    run(game, seed, table, option or (), gentle or (), as_json)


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
