"""axe-core, which `npm ci` installs."""

from pathlib import Path

import pytest

AXE = Path(__file__).parent.parent.parent / "node_modules/axe-core/axe.min.js"
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run npm ci")


def serious_faults(page):
    """What is wrong with a page as it stands, and with its colours in the other theme: (where, rule, element)."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    own, other = ("dark", "light") if is_dark else ("light", "dark")
    faults = _faults(page, own)
    page.emulate_media(color_scheme=other)
    faults += _faults(page, other, runOnly=["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme=own)
    return faults


def _faults(page, theme, **options):
    options |= {"preload": False, "resultTypes": ["violations"]}
    found = page.evaluate("(options) => axe.run(options)", options)["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(f"{page.url} in the {theme} theme", fault["id"], fault["nodes"][0]["html"]) for fault in serious]
