"""The actions of `investigate`: questions about code and the knowledge on it."""
