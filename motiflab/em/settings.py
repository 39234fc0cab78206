"""The settings of EM."""

from dataclasses import dataclass

from motiflab.model import FinderSettings, InputError, setting

VARIANTS = {"oops": "OOPS", "oops2": "OOPS_2", "oops3": "OOPS_3", "zoops": "ZOOPS", "tcm": "TCM"}
_MOST_STARTS = 200


@dataclass(frozen=True)
class EmSettings(FinderSettings):
    variant: str = setting(
        "oops3",
        "Variant",
        "The three OOPS variants expect one site in each sequence and differ in how they start: from random sites "
        "(OOPS), from the best of ten random tries (OOPS_2), or from the window that matches the other sequences best "
        "(OOPS_3). ZOOPS lets a sequence have no site, and TCM lets it have any number.",
        choices=VARIANTS,
        main=True,
    )
    width: int = setting(12, "Width", "How many letters the motif has.", low=2, high=60, main=True)
    restarts: int = setting(
        1,
        "Starts",
        "How many starts climb side by side; the highest one wins. One start can stick in a local optimum.",
        low=1,
        high=100,
        main=True,
    )
    max_width: int | None = setting(
        None, "Try widths up to", "Also try every greater width up to this one, and keep the best.", low=2, high=60
    )
    motifs: int = setting(1, "Motifs", "After each motif, erase its sites and search again.", low=1, high=10)
    pseudocount: float = setting(
        1.0,
        "Pseudocount",
        "Imagined sites added to each column, spread evenly over the letters, so that no letter is ever impossible.",
        low=0.001,
        high=100.0,
        step=0.25,
    )
    tolerance: float = setting(
        0.001, "Tolerance", "Stop when a round gains less than this, in nats.", low=1e-9, high=10.0, step=0.001
    )
    rounds: int = setting(1000, "Round limit", "Stop after this many rounds, converged or not.", low=1, high=1000)
    order: int | None = setting(
        None,
        "Background order",
        "How many earlier letters a background letter depends on. Left on auto, it is 0 for the OOPS variants, as in "
        "the paper, and suits the amount of data for ZOOPS and TCM.",
        low=0,
        high=3,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.widths:
            raise InputError(f"The greatest width, {self.max_width}, is below the width, {self.width}. Raise it.")
        if len(self.widths) * self.restarts > _MOST_STARTS:
            raise InputError(
                f"{len(self.widths)} widths with {self.restarts} starts each are more than {_MOST_STARTS} starts. "
                "Try fewer widths or fewer starts."
            )

    @property
    def widths(self) -> range:
        return range(self.width, (self.max_width or self.width) + 1)

    @property
    def site_model(self) -> str:
        return "oops" if self.variant.startswith("oops") else self.variant
