"""An analysis as one self-contained HTML page."""

import math
from collections import defaultdict
from typing import Any

from markupsafe import Markup

from pfschemes.analysis.results import Analysis, Return
from pfschemes.reports import analysis_wording as words
from pfschemes.reports.charts import Series, bar_chart, line_chart
from pfschemes.reports.page import render_page

_MOST_LINES = 4


def analysis_html(analysis: Analysis) -> str:
    """The page that `analyze --report` writes."""
    return render_page(
        "analysis.html",
        analysis=analysis,
        words=words,
        histogram=_histogram(analysis) if analysis.histogram else None,
        return_chart=_return_chart(analysis),
    )


def _histogram(analysis: Analysis) -> Markup:
    bars = analysis.histogram
    heights = [100 * share for share in words.shares(analysis)]
    fair = [100 * bar.fair for bar in bars if bar.fair is not None]
    compared = fair and (bars[0].exact is None or analysis.biased)
    labels = [bar.label.replace(" to under ", " to ") for bar in bars]
    return bar_chart(labels, heights, analysis.histogram_of, "%", fair if compared else None)


def _return_chart(analysis: Analysis) -> Markup | None:
    """The return along the setting that has most values, with a line for each of a few others."""
    bets = [bet for bet in analysis.by_setting if bet.rtp is not None]
    measurable = [
        name for name in analysis.varied if bets and _size(bets[0].params[name]) is not None
    ]
    if not measurable:
        return None
    across = max(measurable, key=lambda name: len({_size(bet.params[name]) for bet in bets}))
    groups: dict[str, list[Return]] = defaultdict(list)
    for bet in bets:
        others = {name: bet.params[name] for name in analysis.varied if name != across}
        groups[words.describe(others) or "return"].append(bet)
    sizes = [_size(bet.params[across]) for bet in bets]
    logarithmic = min(sizes) > 0 and max(sizes) > 200 * min(sizes)
    series = []
    for label, group in [entry for entry in groups.items() if len(entry[1]) > 1][: _MOST_LINES - 1]:
        group.sort(key=lambda bet: _size(bet.params[across]))
        x = [_size(bet.params[across]) for bet in group]
        x = list(map(math.log10, x)) if logarithmic else x
        series.append(Series(label, x, [round(100 * (bet.rtp or 0), 3) for bet in group]))
    if not series:
        return None
    if (advertised := analysis.advertised_return) is not None:
        series.append(Series("advertised", x, [100 * advertised] * len(x), dashed=True))
    x_label = f"number of {across}" if isinstance(bets[0].params[across], list) else across
    return line_chart(series, f"log10 of {x_label}" if logarithmic else x_label, "return, %")


def _size(value: Any) -> Any:
    return len(value) if isinstance(value, list) else None if isinstance(value, str) else value
