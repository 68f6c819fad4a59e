"""The answer of `holdsup drift`."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ..core.text import counted
from ..history.alerts import Alert
from ..history.comparison import FEWEST_TURNS, Difference, Sample, Shift
from ..history.drift import Answer, Drift
from ..history.signals import Amount, Conduct
from .marks import ALERT, ALERT_SIGN, BAD, FAINT, GOOD, UNSURE, Mark, plain

_SHIFTS = {
    Shift.WORSE: Mark(ALERT_SIGN, "worse", f"bold {BAD}"),
    Shift.BETTER: Mark("▼", "better", GOOD),
    Shift.CHANGED: Mark("~", "changed", UNSURE),
    Shift.STEADY: Mark("=", "steady", ""),
    Shift.TOO_LITTLE_DATA: Mark("·", "too few", FAINT),
}
_KEY = (
    "Brackets hold the sample size, or the 95% interval of a difference in points. Sizes are "
    "medians with Cliff's δ, and are never drift. p is adjusted by Holm's method."
)


def render_drift(drift: Drift) -> RenderableType:
    sides = (
        f"{g.name} ({counted(len(g.turns), 'verdict')})" for g in (drift.current, drift.baseline)
    )
    parts: list[RenderableType] = [_headline(drift), plain("Compared {} with {}.".format(*sides))]
    parts += [render_alert(alert, f"turn {alert.turn}") for alert in drift.alerts]
    if not drift.current.turns or not drift.baseline.turns:
        parts.append(
            plain("--since, --label, --model and --against choose what is compared.", FAINT)
        )
    else:
        parts += [Text(), _table(drift), Text(), plain(_KEY, FAINT)]
    return Group(*parts)


def render_alert(alert: Alert, where: str) -> Text:
    return plain(f"{ALERT_SIGN} {where}: ", f"bold {ALERT}") + plain(alert.text)


def _headline(drift: Drift) -> Text:
    if drift.answer is Answer.TOO_LITTLE_DATA:
        needed = f"? Too little data: a signal needs {FEWEST_TURNS} turns on each side."
        return plain(needed, f"bold {UNSURE}")
    if drift.answer is Answer.STEADY:
        return plain("✓ No drift found.", f"bold {GOOD}")
    worse = [d.signal.title.lower() for d in drift.differences if d.shift is Shift.WORSE]
    return plain(f"✗ Drift: {', '.join(worse) or 'the session got worse'}.", f"bold {BAD}")


def _table(drift: Drift) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        padding=(0, 0, 0, 1),
    )
    table.add_column("Signal")
    for name in ("Baseline", "Now", "Effect", "p"):
        table.add_column(name, justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    for found in drift.differences:
        p = "" if found.p is None else "<.001" if found.p < 0.001 else f"{found.p:.3f}"
        samples = (_sample(found.signal, side) for side in (found.baseline, found.current))
        table.add_row(found.signal.title, *samples, _effect(found), p, _SHIFTS[found.shift].text())
    return table


def _sample(signal: Conduct | Amount, sample: Sample) -> Text:
    if sample.value is None:
        return plain("–", FAINT)
    value = signal.format(sample.value) if isinstance(signal, Amount) else f"{sample.value:.0%}"
    return Text.assemble(value, (f" ({sample.turns:,})", FAINT))


def _effect(found: Difference) -> Text:
    if found.effect is None:
        return Text()
    if found.interval is None:
        return Text(f"δ {found.effect:+z.2f}")
    effect, low, high = (round(100 * value) for value in (found.effect, *found.interval))
    return Text.assemble(f"{effect:+}", (f" ({low:+}, {high:+})", FAINT))
