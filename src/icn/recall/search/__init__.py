"""Rank code and knowledge together for one question. `answer.py` is the way in, and `weights.py` is the formula."""
