"""Finite-state machines for binding sites, learned by evidence-driven state merging (EDSM)."""
