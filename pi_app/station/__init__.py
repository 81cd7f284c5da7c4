"""What lets a station run all day with nobody looking after it."""
