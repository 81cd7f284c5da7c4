"""Made-up photos of calibration boards."""

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.charuco import Charuco
from calibration.lens import CALIBRATED, Lens

LENS = Lens.ideal((1280, 960), 1100.0, CALIBRATED)


def chessboard(across, down):
    checks = np.indices((down, across)).sum(axis=0) % 2 * 200 + 30
    return np.kron(checks, np.ones((96, 96))).astype(np.uint8)


def photo_of_board(n, tilt=1.0, board=None, lens=LENS):
    """Round the picture, and tilted a different way each time. The board is the printed one unless another is given."""
    turn = 2.4 * n
    aim = np.array([121 + 150 * np.cos(turn), -81 + 110 * np.sin(turn), 0])
    camera = Camera.aimed(
        lens, aim + np.array([230 * tilt * np.sin(3 * turn), 230 * tilt * np.cos(2 * turn), 520]), aim, 9 * n
    )
    board = cv2.GaussianBlur(Charuco().opencv().generateImage((972, 648)) if board is None else board, (0, 0), 1.2)
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(board.shape[::-1])
    warp = cv2.getPerspectiveTransform(corners - 0.5, np.float32(camera.to_pixels(corners / 4 * [1, -1])))
    return cv2.warpPerspective(board, warp, lens.size, borderValue=230)
