"""The dashboard, and the rules that its questions and log cite."""

from dataclasses import dataclass

from flask import Blueprint, render_template

from pi_app.session.rulebooks import RULEBOOK
from web.auth.access import allow


@dataclass(frozen=True)
class RulebookView:
    """Every game's rules by number, each in a sentence."""

    rules: dict[str, str]


def dashboard() -> Blueprint:
    routes = Blueprint("dashboard", __name__)

    @routes.get("/")
    @allow("watch")
    def page() -> str:
        return render_template("dashboard.html")

    @routes.get("/api/rulebook")
    @allow("watch")
    def rulebook() -> RulebookView:
        return RulebookView(RULEBOOK)

    return routes
