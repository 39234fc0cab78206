"""The correlated topic model, and the two genetic algorithms of Basha Gutierrez and Nakai that use it."""
