"""The files that `labels` and `roc` can write beside their printed result."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from goldkey.display.console import print_notes

if TYPE_CHECKING:
    from goldkey.display.result import Displayable


class Outputs(NamedTuple):
    plot: str | None
    report: str | None
    export: str | None

    def check(self, inputs: Iterable[object], also: Iterable[str | None] = ()) -> None:
        """Before the work starts, so that none is wasted."""
        from goldkey.tables import kinds
        from goldkey.tables.files import check_outputs

        check_outputs([*self, *also], inputs)
        kinds.require_suffix(self.plot, kinds.PLOT_SUFFIXES)
        kinds.require_suffix(self.report, kinds.REPORT_SUFFIXES)
        kinds.require_suffix(self.export, kinds.EXPORT_SUFFIXES)

    def write(self, result: "Displayable", **plot_options: Any) -> None:
        if self.plot:
            with warnings.catch_warnings(record=True) as caught:
                result.plot(self.plot, **plot_options)
            print_notes(str(warning.message) for warning in caught)
        if self.report:
            result.report(self.report)
        if self.export:
            result.export(self.export)
