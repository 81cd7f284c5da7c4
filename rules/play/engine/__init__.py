"""The engine that every game runs on: state, steps, tasks, events, saving and migrations."""
