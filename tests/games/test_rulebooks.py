"""Every rule that a game cites has a sentence, and players read no rule numbers until they ask."""

import ast
import re
from pathlib import Path

import pytest

import rules
from pi_app.session.rulebooks import RULEBOOK
from pi_app.tables.source import TableSource
from rules.campaign.rulebook import CAMPAIGN_RULEBOOK
from rules.games.registry import GAMES
from rules.play.automatic.player import play_out
from rules.play.chance.dice import seeded
from rules.play.display.rulebook import lift_citations
from rules.play.engine.match import Match
from web.views.citations import Citations

NUMBER = re.compile(r"\b[SKAXC]\d+\b")
WITH_RULES = [name for name, game in GAMES.items() if game.has_rules]
RULEBOOKS = {f"games/{name}": GAMES[name].rulebook for name in WITH_RULES} | {"campaign": CAMPAIGN_RULEBOOK}


def numbers_in_code(folder):
    """The rule numbers in a folder's strings, other than its docstrings."""
    nodes = [node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return set(NUMBER.findall(" ".join(strings)))


@pytest.mark.parametrize("folder", RULEBOOKS)
def test_every_number_that_can_be_cited_has_one_sentence(folder):
    cited = numbers_in_code(Path(rules.__file__).parent / folder)
    assert len(cited) > 10
    assert cited <= RULEBOOKS[folder].keys()
    for number, sentence in RULEBOOKS[folder].items():
        assert RULEBOOK[number] == sentence
        assert sentence.endswith(".")
        assert ". " not in sentence
        assert not NUMBER.search(sentence)


@pytest.mark.parametrize(
    ("text", "shown", "cited"),
    [
        ("It has run (X7).", "It has run.", ("X7",)),
        ("Too far (X7, X20), and engaged (X6, X7).", "Too far, and engaged.", ("X7", "X20", "X6")),
        ("Bikes (X2) fell back (X7).", "Bikes (X2) fell back.", ("X7",)),
        ("Re-rolled once (X2).", "Re-rolled once.", ("X2",)),
        ("It deals (D6) at Strength (S4).", "It deals (D6) at Strength (S4).", ()),
    ],
)
def test_only_the_games_own_numbers_are_lifted_and_never_from_a_name(text, shown, cited):
    assert lift_citations(text, GAMES["crossover"].rulebook, ["Bikes (X2)"]) == (shown, cited)


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_RULES)
def test_a_whole_game_shows_no_number_but_offers_every_one(name):
    game, table = GAMES[name], TableSource.example(name).table()
    for view, events in play_out(Match(game, table), {}, seeded(2)):
        citations, asked = Citations(table), view.state.question
        scene, log = citations.scene(game.scene(view)), [citations.event(event) for event in events]
        read = [*scene.warnings, scene.hint, *(row.value for row in scene.rows), *(event.text for event in log)]
        if asked:
            shown = citations.question(asked)
            read += [shown.prompt, shown.detail, *shown.warnings, *shown.notes]
            read += [f"{each.label} {each.detail} {each.why_not}" for each in shown.choices]
            read += [f"{each.claim} {each.evidence}" for each in shown.calls]
            assert set(NUMBER.findall(repr(asked.choices) + asked.detail)) <= set(shown.rules) <= game.rulebook.keys()
        assert not [text for text in read if NUMBER.search(text)]


@pytest.mark.slow
def test_card_skirmish_heads_each_turn_and_each_phases_end():
    played = play_out(Match(GAMES["skirmish"], TableSource.example("skirmish").table()), {}, seeded(1))
    headings = [event.text for _, events in played for event in events if event.kind == "stage"]
    assert headings[:5] == [
        "Phase 1, round 1: Red.",
        "Phase 1, round 1: Blue.",
        "Phase 1, round 2: Red.",
        "End of phase 1.",
        "Phase 2, round 3: Red.",
    ]
