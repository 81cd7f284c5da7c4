"""Whether a player sees the question and its main buttons without scrolling."""

from playwright.sync_api import expect

from tests.support.pages import answer

SMALL_PHONE = {"width": 360, "height": 640}
SMALL_PHONE_ON_ITS_SIDE = {"width": 640, "height": 360}

# A touch near each edge of an element must land on it. One that is clipped, off the screen or covered fails that.
_FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const isInView = (element) => {
        const { left, top, width, height } = element.getBoundingClientRect();
        const points = [[width / 2, 2], [width / 2, height - 2], [2, height / 2], [width - 2, height / 2]];
        return points.every(([x, y]) => element.contains(document.elementFromPoint(left + x, top + y)));
    };
    const prompts = all("#question h2, #outcome h2");
    const main = all("#question .main button, #question .primary, #outcome .choice");
    const buttons = [...main, ...all("#question .list button").slice(0, 1)];
    const result = all("#dock #roll .throws, #dock #roll > p");
    const isInReach = (button) => button.getBoundingClientRect().bottom > 0.4 * innerHeight;
    return [
        ...(prompts.length ? [] : ["no question"]),
        ...(buttons.length ? [] : ["no main button"]),
        ...(document.documentElement.scrollWidth > innerWidth ? ["scrolls sideways"] : []),
        ...[...prompts, ...buttons, ...result, ...all("#score .number")]
            .filter((element) => !isInView(element))
            .map((element) => `out of view: ${element.textContent}`),
        ...(buttons.some(isInReach) ? [] : ["no main button within a thumb's reach"]),
    ];
}"""


def faults_of_view(page):
    """What is wrong with the view of the question, its main buttons, the last roll and the score."""
    return page.evaluate(_FAULTS)


def expect_question_in_view(page, game):
    """Wait for the page to show this game's question, and fail unless it is in view."""
    question = game["question"]
    expect(page.locator(f'#question[data-type="{question["type"]}"] h2')).to_have_text(question["prompt"])
    assert not (faults := faults_of_view(page)), (question["prompt"], faults)


def on_the_phone(page, server):
    """A way to give answers, for `play`, which first checks that each question is in view."""

    def give(key):
        expect_question_in_view(page, server.game)
        answer(page, key)

    return give
