"""Appends the steps that the changed sources call for, and reports what was done."""
