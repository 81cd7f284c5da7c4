"""The lint rules refuse what iOS 15.0 lacks, and a dialog works in a browser that has none."""

import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.server import Server

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
LINT = """
import { ESLint } from "eslint";
const eslint = new ESLint();
for (const [kind, text] of JSON.parse(process.argv[1])) {
  const [{ messages }] = await eslint.lintText(text, { filePath: `web/static/sample.${kind}` });
  console.log(JSON.stringify(messages.map((message) => message.ruleId)));
}
"""
TOO_NEW = {
    "js": [
        "/(?<=a)b/.test(name)",
        'new RegExp("(?<!a)b")',
        "/[a]/v.test(name)",
        "export class A { static { name.trim(); } }",
        "name.at(-1)",
        "window.list.findLast(Boolean)",
        "window.list.toSorted()",
        "window.list.with(0, 1)",
        "window.map.values().map(String)",
        "window.set.union(window.other)",
        "Object.hasOwn(window, name)",
        "Object.groupBy([], String)",
        "Promise.withResolvers()",
        "structuredClone(name)",
        "new BroadcastChannel(name)",
        "AbortSignal.timeout(1)",
        "crypto.randomUUID()",
        "navigator.wakeLock.request()",
        "window.form.requestSubmit()",
        "window.box.showModal()",
        "window.box.checkVisibility()",
        "window.box.inert = true",
        'const html = String; html("dialog")',
        'document.querySelector("p:has(b)")',
    ],
    "css": [
        "p:has(b) { color: red }",
        "p:focus-visible { color: red }",
        "p { height: 100dvh }",
        "p { height: min(var(--a) * 1vw, 40dvh) }",
        "p { --tall: 40svh }",
        "p { color: color-mix(in srgb, var(--a), red) }",
        "p { & b { color: red } }",
        "p { b { color: red } }",
        "@container (min-width: 9em) { p { color: red } }",
        "p { container-type: inline-size }",
        "@layer base { p { color: red } }",
        "@media (width >= 9em) { p { color: red } }",
        "dialog::backdrop { color: red }",
        "p { overflow-wrap: anywhere }",
    ],
    "html": ["<dialog></dialog>", "<div popover></div>", "<div inert></div>"],
}
OLD_ENOUGH = {
    "js": ['window.a ??= await name?.replaceAll("a", "b")', "window.list.map((piece) => piece.at)"],
    "css": ["p { inset: 0; aspect-ratio: 1 }", "@supports (height: 1dvh) { p { height: 9dvh } }"],
    "html": ["<details>{{ name }}</details>"],
}


def rules_broken(samples):
    pairs = [(kind, text) for kind, texts in samples.items() for text in texts]
    lines = subprocess.check_output(["node", "--input-type=module", "-e", LINT, json.dumps(pairs)], cwd=ROOT)
    return {text: json.loads(line) for (_, text), line in zip(pairs, lines.splitlines(), strict=True)}


@pytest.mark.skipif(not (ROOT / "node_modules/eslint-plugin-es-x").exists(), reason="run npm ci")
def test_the_lint_rules_refuse_what_came_later_and_allow_the_rest():
    ours = ("es-x/", "compat/", "css/use-baseline", "html/use-baseline", "no-restricted-syntax")
    broken = rules_broken(TOO_NEW)
    assert [text for text, rules in broken.items() if not any(str(rule).startswith(ours) for rule in rules)] == []
    assert {text: rules for text, rules in rules_broken(OLD_ENOUGH).items() if rules} == {}


def test_the_pin_is_asked_for_in_a_browser_without_dialogs(visit):
    with Server("demo", "--pins", "none") as demo:
        page = visit("about:blank", headers={"X-Forwarded-For": "another device"})
        page.add_init_script("for (const name of ['showModal', 'close']) delete HTMLDialogElement.prototype[name]")
        page.goto(demo.url + "/station")
        dialog = page.get_by_role("dialog")
        expect(box := dialog.locator("input")).to_be_focused()
        expect(dialog).to_be_in_viewport(ratio=1)
        page.keyboard.press("Shift+Tab")
        expect(dialog.get_by_role("button").last).to_be_focused()
        page.keyboard.press("Tab")
        expect(box).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator(".backdrop")).to_have_count(0)
        expect(page.get_by_text("This needs the owner's PIN.").first).to_be_visible()
