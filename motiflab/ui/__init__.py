"""What the pages share: the player, the motif report, the sequence picker and links."""
