"""Lessons: Markdown files of steps, each of which sets the page's state."""
