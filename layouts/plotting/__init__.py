"""Axes, marks, colours and text: how anything is drawn."""
