"""What is concluded from a search: the quick check, the verdict, scanning, matching and assessment."""
