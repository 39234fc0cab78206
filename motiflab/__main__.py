"""`python -m motiflab` is the same as `motiflab`."""

from motiflab.cli import main

raise SystemExit(main())
