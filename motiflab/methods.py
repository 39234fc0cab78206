"""The one table from a method's name to its settings and its run."""

import importlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType

from motiflab.model import FinderSettings, Guess, InputError, Progress, SequenceSet


@dataclass(frozen=True)
class Method:
    """A motif finder. Its module is imported on first use, and provides:

    - `SETTINGS`, a subclass of `FinderSettings` with `motifs`, `max_width` and either `min_width` or `width`;
    - `run(sequences, settings)`, a generator of `Guess` snapshots and `Progress`;
    - `seconds(sequences, settings)`, a rough estimate of the time that a run takes.
    """

    name: str
    label: str
    module_name: str
    fixed: Mapping[str, str] = field(default_factory=dict)
    """The settings that make the module's algorithm this method."""

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(self.module_name)

    def settings(self, /, **options: object) -> FinderSettings:
        """Settings from values or text. `width` is one width, a pair, or a range such as "6-20"."""
        kind: type[FinderSettings] = self.module.SETTINGS
        if (width := options.pop("width", None)) is not None:
            ends = list(width) if isinstance(width, tuple | list) else str(width).split("-", 1)
            if "min_width" in kind.specs():
                options |= {"min_width": ends[0], "max_width": ends[-1]}
            else:
                options |= dict(zip(("width", "max_width"), ends, strict=False))
        for name, value in self.fixed.items():
            if options.setdefault(name, value) != value:
                raise InputError(f"The method {self.name} fixes {name}. Choose another method instead.")
        return kind.parse(options)

    def run(self, sequences: SequenceSet, settings: FinderSettings) -> Iterator[Guess | Progress]:
        return self.module.run(sequences, settings)

    def seconds(self, sequences: SequenceSet, settings: FinderSettings) -> float:
        return self.module.seconds(sequences, settings)


METHODS = {
    method.name: method
    for method in (
        Method("auto", "Quick check", "motiflab.analysis.quick_check"),
        Method("oops", "OOPS", "motiflab.em.algorithm", {"variant": "oops"}),
        Method("oops2", "OOPS_2", "motiflab.em.algorithm", {"variant": "oops2"}),
        Method("oops3", "OOPS_3", "motiflab.em.algorithm", {"variant": "oops3"}),
        Method("zoops", "ZOOPS", "motiflab.em.algorithm", {"variant": "zoops"}),
        Method("tcm", "TCM", "motiflab.em.algorithm", {"variant": "tcm"}),
        Method("ctm-ga", "CTM GA", "motiflab.topics.ctm_ga"),
        Method("stat-ga", "Statistical GA", "motiflab.topics.stat_ga"),
    )
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name[:40]!r}. The methods are {', '.join(METHODS)}.")
    return METHODS[name]
