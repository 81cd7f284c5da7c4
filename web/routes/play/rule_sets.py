"""Rule sets: editing one, saving or deleting it, and giving it to the open game."""

from dataclasses import dataclass

from flask import Blueprint, render_template, request
from pydantic import BaseModel, Field

from pi_app.rule_sets.boxes import Draft, draft_of
from pi_app.rule_sets.copying import rule_set_of, with_rule_set
from pi_app.rule_sets.editing import Change, changed
from pi_app.rule_sets.files import RuleSetChoice, rule_set_choices, rule_set_text, save_rule_set, text_from
from pi_app.session.command_queue import CommandQueue
from pi_app.storage.files import TomlFolder
from pi_app.tables.missions.missions import mission_revision
from rules.play.overrides.corrections import RefusedError
from rules.table.rule_set.file import LONGEST_FILE
from web.auth.access import allow
from web.messages import DeleteRequest, Empty, json_body


@dataclass(frozen=True)
class RuleSetsPage:
    """The rule sets on offer, and the text of the open game's own if it is free play. `revision` names that game."""

    choices: list[RuleSetChoice]
    open_game: str | None
    revision: str


class EditRequest(BaseModel):
    """A rule set's text, and a change to make in it."""

    text: str = Field(max_length=LONGEST_FILE)
    change: Change


class SaveRequest(BaseModel):
    """A rule set's text, to be saved under a `name`. It may `replace` what has that name."""

    text: str
    name: str
    replace: bool = True


class PlayRequest(BaseModel):
    """A rule set's text for the open game, with the `revision` that the page read. The game may `keep_mission`."""

    text: str
    revision: str | None = None
    keep_mission: bool = False


def rule_sets(queue: CommandQueue, folder: TomlFolder) -> Blueprint:
    routes = Blueprint("rule_sets", __name__)

    @routes.get("/rules")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Rule sets", script="rules/editor.js", styles=["rules/rules.css"])

    def on_offer() -> RuleSetsPage:
        snapshot = queue.latest()
        source = snapshot.setup.source
        own = None if snapshot.match.game.has_rules else rule_set_of(source)
        return RuleSetsPage(list(rule_set_choices(folder)), own, mission_revision(snapshot.game_id, source))

    @routes.get("/api/rule-sets")
    @allow("play", in_station_mode="owner")
    def view() -> RuleSetsPage:
        return on_offer()

    @routes.get("/api/rule-sets/draft")
    @allow("play", in_station_mode="owner")
    def stored_draft() -> Draft:
        return draft_of(rule_set_text(folder, request.args["key"], checked=False))

    @routes.post("/api/rule-sets/draft")
    @allow("play", in_station_mode="owner")
    def given_draft() -> Draft:
        """The body is a file's bytes, or pasted text."""
        return draft_of(text_from(request.get_data()))

    @routes.post("/api/rule-sets/edit")
    @allow("play", in_station_mode="owner")
    def edit() -> Draft:
        asked = json_body(EditRequest)
        return draft_of(changed(asked.text, asked.change))

    @routes.post("/api/rule-sets")
    @allow("owner")
    def save() -> RuleSetsPage:
        asked = json_body(SaveRequest)
        save_rule_set(folder, asked.name, asked.text, asked.replace)
        return on_offer()

    @routes.post("/api/rule-sets/delete")
    @allow("owner")
    def delete() -> RuleSetsPage:
        folder.remove(json_body(DeleteRequest).name)
        return on_offer()

    @routes.post("/api/rules")
    @allow("play", in_station_mode="owner")
    def play() -> Empty:
        asked, snapshot = json_body(PlayRequest), queue.latest()
        source = snapshot.setup.source
        if asked.revision not in (None, mission_revision(snapshot.game_id, source)):
            raise RefusedError("The game has changed since this page was opened. Reload it: your changes will stay.")
        queue.revise_table(source, with_rule_set(source, asked.text, asked.keep_mission), "The rules have changed.")
        return Empty()

    return routes
