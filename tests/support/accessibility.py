"""axe-core, which `npm ci` installs."""

from pathlib import Path

import pytest

AXE = Path(__file__).parent.parent.parent / "node_modules/axe-core/axe.min.js"
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run npm ci")


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(page.url, fault["id"], fault["nodes"][0]["html"]) for fault in serious]
