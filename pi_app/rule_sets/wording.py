"""What the editor calls each key of a rule set. A key that is not here goes by its own name."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.table.words import SIDE_PLACES


class Wording(NamedTuple):
    """A key's label and a hint. A list also says what it calls `one` of its entries."""

    label: str
    help: str = ""
    one: str = "entry"


_CAPPED = {"main": "Main points", "side": "Side goals' points", "both": "Both together"}
# By the end of a key's path. The longest match counts.
WORDING = {
    "about": Wording("What it is for"),
    "stats": Wording("Models' stats", "Move, Wounds and control value are always there.", "stat"),
    "weapon_stats": Wording("Weapons' stats", "Army lists and spreadsheets fill them by name.", "stat"),
    "also": Wording("Other spellings", "As army lists have it, with commas between"),
    "order": Wording("The order of play"),
    "order.by": Wording("Sides take turns by", "Whole turns, one unit or model each, or dice drawn from a bag"),
    "order.phases": Wording("Phases of a whole turn", "Their names, with commas between"),
    "order.moving": Wording("The phase in which models first move", "Those before it end when the camera sees a move."),
    "order.first": Wording("Who starts a round"),
    "order.confirm": Wording("Only a tap ends a unit's go"),
    "order.orders": Wording("Orders that a unit may be given", "Their names, with commas between"),
    "order.reserves": Wording("Units in reserve have a go"),
    "conditions": Wording("Conditions", "Such as Shaken or Pinned. Each is a badge on the map.", "condition"),
    "conditions.ends": Wording("It ends"),
    "conditions.stacks": Wording("A unit can have several"),
    "conditions.holds": Wording("The unit still holds objectives"),
    "movement": Wording("Move and leaders"),
    "movement.default": Wording("Move, if a model has none"),
    "movement.leaders": Wording("A leader can join a unit"),
    "moves": Wording("Ways to move", "Such as a run, or a move plus a die", "move"),
    "moves.times": Wording("So many times its Move"),
    "moves.distance": Wording("Or a set distance"),
    "moves.plus": Wording("Plus a distance"),
    "moves.dice": Wording("Plus so many dice"),
    "attack": Wording(
        "Attacks", "A value is a number, or a stat such as: weapon Skill, attacker Quality, target Save."
    ),
    "attack.name": Wording("The button's name"),
    "attack.range": Wording("The weapon's range"),
    "attack.dice": Wording("Dice for each weapon"),
    "attack.wounds": Wording("Wounds, if a model has none"),
    "attack.ignore": Wording("Wounds are ignored on"),
    "attack.excess": Wording("Excess damage is"),
    "attack.optional": Wording("Stats that a list may lack", "Any other is asked for. Put commas between."),
    "steps": Wording("Steps", "An attacker's successes run on to the next, and so do a target's failures.", "step"),
    "steps.by": Wording("Rolled by"),
    "steps.melee_needs": Wording("In melee, needs"),
    "steps.against": Wording("As a strength against"),
    "steps.grades": Wording("Words that stand for a score", "Such as Regular, Veteran"),
    "steps.scores": Wording(
        "Scores", "One for each word, or for a strength that is double, greater, equal, less, half"
    ),
    "steps.instead": Wording("Or, unmodified"),
    "steps.cap": Wording("Modifiers change it by at most"),
    "steps.best": Wording("And to no better than"),
    "steps.lowest_fails": Wording("A 1 always fails"),
    "steps.highest_succeeds": Wording("The highest face always succeeds"),
    "steps.inflicts": Wording("Inflicts the condition", "The target has it if any die gets past this step."),
    "steps.dice": Wording("The target's own dice", "Each success cancels a hit. Only in the last step."),
    "modifiers": Wording(
        "Modifiers", "Each is a box to tick. It starts ticked if all that it names is so.", "modifier"
    ),
    "modifiers.only": Wording("Only for"),
    "modifiers.of": Wording("It goes with the"),
    "modifiers.keyword": Wording("With the keyword"),
    "modifiers.versus": Wording("Only against some targets", "A keyword names their kind, as in Anti-Vehicle 4+."),
    "modifiers.unless": Wording("Unless the weapon has", "Keywords, such as Blast, Rending"),
    "modifiers.per_models": Wording("Its dice count once for every", "So many models in the target"),
    "modifiers.worsens_next": Wording("A critical worsens the next step by"),
    "modifiers.hits_times": Wording("Each success becomes", "No more than the target has models"),
    "modifiers.ignore": Wording("Wounds are ignored on"),
    "modifiers.half_range": Wording("Within half range"),
    "modifiers.moved": Wording("If the unit has moved"),
    "modifiers.condition": Wording("With the condition"),
    "modifiers.each": Wording("Once for each of that condition"),
    "modifiers.add": Wording("Adds to the roll"),
    "modifiers.needs": Wording("Gives a score of"),
    "modifiers.fixed": Wording("Fixes the score at"),
    "modifiers.reroll": Wording("Re-rolls"),
    "modifiers.critical": Wording("Critical on"),
    "modifiers.extra_hits": Wording("Extra hits for a critical"),
    "modifiers.skips_next": Wording("A critical skips the next step"),
    "modifiers.dice": Wording("Extra dice"),
    "modifiers.sure": Wording("Dice that succeed unrolled"),
    "modifiers.blunts": Wording("Criticals become plain, and one hit is lost"),
    "modifiers.damage": Wording("Damage becomes"),
    "questions": Wording("Questions", "The buttons under a tapped model, and the distances that they start with"),
    "questions.engaged": Wording("Engaged within"),
    "questions.arrive": Wording("Arriving from reserve"),
    "offered": Wording("Offer this question"),
    "arrive.distance": Wording("Further from enemies than"),
    "charge.dice": Wording("Dice", "Two, unless it has a distance or adds Move"),
    "charge.add_move": Wording("Add the unit's Move"),
    "coherency.neighbours": Wording("Of so many others"),
    "coherency.from_models": Wording("In units of at least", "So many models. In smaller ones, one other is enough."),
    "coherency.spread": Wording("And of all the others within"),
    "control": Wording("Holding an objective"),
    "control.from": Wording("From the marker's"),
    "control.sticky": Wording("Remembered", "It stays held until another side takes it."),
    "control.contested": Wording("Contested if any enemy is near"),
    "control.sight": Wording("A model must see the marker"),
    "control.vertical": Wording("Range up and down"),
    "measuring": Wording("Measuring and sight"),
    "measuring.straight": Wording("Measure in a straight line", "Height counts too."),
    "models_block_sight": Wording("Other units' models block sight"),
    "mission": Wording("The usual mission", "Mission and control changes it for one game."),
    "mission.points": Wording("Points an objective"),
    "scored": Wording("Scored at each"),
    "phase": Wording("Which phase, if any"),
    "until_round": Wording("Scored until round"),
    "mission.last_round": Wording("The last round", "Who scores at the end of their turn instead: second, or both"),
    "mission.lines": Wording("Other ways to score", "What one leaves empty is as above.", "way to score"),
    "lines.holding": Wording("For holding"),
    "lines.names": Wording("Only these objectives"),
    "lines.side": Wording("Only this side", "First or second, which suits any armies, or its name"),
    "mission.caps": Wording("The most points that count"),
    **{f"{whose}.{kind}": Wording(label) for whose in ("caps", *SIDE_PLACES) for kind, label in _CAPPED.items()},
    **{
        f"caps.{place}": Wording(f"The {place} side's own", "What it leaves empty is as above.")
        for place in SIDE_PLACES
    },
    "turn": Wording("In a turn"),
    "round": Wording("In a round"),
    "game": Wording("In the game"),
    "mission.rising": Wording("Counters that rise", "Such as command points", "counter"),
    "rising.start": Wording("Starts at"),
    "rising.by": Wording("Rises by"),
    "rising.most": Wording("Up to"),
    "mission.counters": Wording("Counters kept by hand"),
    "from_round": Wording("Scored from round"),
    "mission.clock": Wording("Chess clock: minutes each"),
    "side_goals": Wording("Side goals", "Cards that score side points. Each side has its own deck of them."),
    "side_goals.deal": Wording("The cards are dealt", "Fixed for the game, to refill a hand, or a handful each turn"),
    "side_goals.hand": Wording("Cards to hold or draw"),
    "side_goals.by": Wording("Drawn by the"),
    "side_goals.discard": Wording("A card may be discarded"),
    "side_goals.reshuffle": Wording("Reshuffle a deck that runs out"),
    "cards": Wording("Cards", one="card"),
    "cards.text": Wording("In your own words"),
    "cards.side": Wording("Only this side has it"),
    "cards.scored": Wording("At the end of the"),
    "cards.most": Wording("Most in a game"),
    "tiers": Wording("Tiers", "Only the best that is met scores. A card needs one at least.", "tier"),
    "tiers.needs": Wording("Checks", "With none, the players judge it.", "check"),
    "needs.check": Wording("The camera checks"),
    "needs.names": Wording("Or these zones or objectives", "Their names, with commas between"),
    "needs.count": Wording("How many"),
    "needs.within": Wording("How near the centre or edge"),
    "needs.beyond": Wording("Quarters: clear of the centre by"),
    "needs.wholly": Wording("Wholly inside"),
    "needs.away": Wording("Leave out units in their own zone"),
}


def wording_of(path: Sequence[str | int]) -> Wording:
    keys = [step for step in path if isinstance(step, str)]
    endings = (".".join(keys[start:]) for start in range(len(keys)))
    return next(
        (WORDING[each] for each in endings if each in WORDING), Wording(keys[-1].replace("_", " ").capitalize())
    )
