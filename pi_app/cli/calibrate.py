"""The `calibrate` command: a lens file from photos of a board."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from calibration.charuco import Charuco, View, calibrate, covered
from calibration.chessboard import find_any_board, find_chessboard
from calibration.errors import CalibrationError
from calibration.lens_file import lens_text
from pi_app.storage.files import write_whole
from pi_app.tables.wizard.lens_calibration import parse_squares
from rules.table.dictionaries import TAGS_IN, parse_dictionary
from rules.table.errors import TablesightError
from rules.table.lengths import MM, parse_length
from vision.frames import Picture
from vision.sources.pictures import SUFFIXES, read_picture

BoardFinder = Callable[[str, Picture], View]


def board_finder(
    squares: str | None, square: str, marker: str, dictionary: str, legacy: bool, chessboard: bool
) -> BoardFinder:
    """What finds the board that the command's options describe."""
    try:
        counts = None if squares is None else parse_squares(squares, "--squares")
        if chessboard:
            return partial(find_chessboard, squares=counts)
        columns, rows = counts or Charuco().squares
        board = Charuco(
            (columns, rows), parse_length(square) / MM, parse_length(marker) / MM, parse_dictionary(dictionary), legacy
        )
        if not 0 < board.marker < board.square:
            raise ValueError("--marker must be smaller than --square.")
        if columns * rows // 2 > TAGS_IN[board.dictionary]:
            raise ValueError(f"{board.dictionary} has too few tags for a board of this size.")
    except ValueError as error:
        raise TablesightError(f"The board: {error}") from None
    return partial(find_any_board, charuco=board, squares=counts)


def run(photos: Sequence[Path], output: Path, find_board: BoardFinder) -> None:
    paths = [
        path
        for given in photos
        for path in (sorted(given.iterdir()) if given.is_dir() else [given])
        if path == given or (path.suffix.lower() in SUFFIXES and path.name[0] != ".")
    ]
    views = []
    for path in paths:
        try:
            # Every photo must lie as the sensor does, however the phone was held.
            views.append(find_board(str(path), read_picture(path, upright=False)))
        except (CalibrationError, TablesightError) as error:
            print(f"Dropped {error}", file=sys.stderr)
    if not views:
        raise TablesightError(
            f"{photos[0]}: no photo shows the board. For a plain chessboard, try --chessboard and --squares. For a "
            "ChArUco board that Tablesight did not print, give --squares, --square, --marker and --dictionary, and "
            "--legacy if OpenCV made it before version 4.6."
        )
    print("Where the board has been in the picture:")
    for row in covered(views):
        print("   ", " ".join("#" if cell else "." for cell in row))
    try:
        result = calibrate(views)
    except CalibrationError as error:
        raise TablesightError(f"{photos[0]}: {error}") from None
    for reason in result.dropped:
        print(f"Dropped {reason}", file=sys.stderr)
    write_whole(output, lens_text(result.lens, result.error))
    print(result.summary)
    print(f'Saved {output}. Name it in the table file, under [camera]: lens = "{output.name}"')
