"""Write jaspar_core.npz, the newest version of each JASPAR CORE matrix, with probabilities in steps of 1/250.

Run as `python data/make_jaspar.py` after `pip install pyjaspar`.
"""

from pathlib import Path

import numpy as np
from pyjaspar import jaspardb

RELEASE = "JASPAR2026"
STEPS = 250


def main() -> None:
    motifs = sorted(jaspardb(release=RELEASE).fetch_motifs(collection="CORE"), key=lambda motif: motif.matrix_id)
    counts = np.hstack([[motif.counts[letter] for letter in "ACGT"] for motif in motifs]).T
    labels = [
        (motif.matrix_id, motif.name, _joined(motif.tf_family), _joined(motif.tf_class), motif.tax_group)
        for motif in motifs
    ]
    np.savez_compressed(
        Path(__file__).with_name("jaspar_core.npz"),
        release=RELEASE.replace("JASPAR", "JASPAR CORE "),
        labels=np.frombuffer("\n".join(map("\t".join, labels)).encode(), np.uint8),
        widths=np.array([motif.length for motif in motifs], np.uint8),
        shares=np.round(STEPS * counts / counts.sum(axis=1, keepdims=True)).astype(np.uint8),
    )


def _joined(names: list[str] | None) -> str:
    """The families or classes of a dimer's two halves, each named once."""
    return " and ".join(dict.fromkeys(name.strip() for name in names or [] if name.strip()))


if __name__ == "__main__":
    main()
