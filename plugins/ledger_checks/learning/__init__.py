"""Lessons and personal facts: when they are called for, and which."""
