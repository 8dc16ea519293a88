"""Compares what a source says with the ledger, and gives the steps between. It writes nothing."""
