"""Choosing a move by guessing the hidden cards and playing each option out."""
