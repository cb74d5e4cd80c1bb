"""Registering ICN in agent clients, and taking exactly that back."""
