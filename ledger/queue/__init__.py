"""Findings: how they are reported, and how they are delivered."""
