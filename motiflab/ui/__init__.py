"""What the pages share: the player, the motif report, the sequence picker and links."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # sessions are threads already, and would fight over the cores
