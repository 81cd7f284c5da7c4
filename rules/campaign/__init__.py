"""Characters that outlast a game, after ISW: Grim Future Wargame Campaigning. The rulings are in docs/campaign.md."""
