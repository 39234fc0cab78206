"""What the algorithms share: window scores, matrix refinement, shuffling and planting."""
