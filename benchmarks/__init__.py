"""Seeded studies of accuracy and speed."""
