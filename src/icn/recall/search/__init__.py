"""Rank code and knowledge together for one question. `answer.py` is the way in, and `formula.py` the score."""
