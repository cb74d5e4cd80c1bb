"""The files in which a team instructs its agents: where they are, whom they address, and what they say."""
