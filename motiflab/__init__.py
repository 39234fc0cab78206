"""Motif discovery that you can watch."""
