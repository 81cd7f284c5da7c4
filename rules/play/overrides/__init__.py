"""The players' corrections, close calls and lost models."""
