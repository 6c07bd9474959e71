"""A page as one HTML file that needs no network and runs no script."""

import base64
import re
from functools import cache
from typing import TYPE_CHECKING

from balance.report.charts import alt_text, picture
from balance.report.document import Chart, Page
from balance.report.plain import lines
from balance.report.tables import grid
from balance.version import VERSION

if TYPE_CHECKING:
    from jinja2 import Template

_FOLD_ABOVE = 16
_PREVIEW_ROWS = 8
_MOST_ROWS = 2000
_DPI = 170
_PIXELS_PER_INCH = 104


def html(page: Page) -> str:
    """The whole page, with its style and charts inside."""
    return lines(_template().render(page=page))


def _image(chart: Chart) -> dict[str, object]:
    drawn = picture(chart, dpi=_DPI, colours=256)
    return {
        "src": "data:image/png;base64," + base64.b64encode(drawn.png).decode("ascii"),
        "alt": alt_text(chart),
        "width": round(drawn.width * _PIXELS_PER_INCH),
        "height": round(drawn.height * _PIXELS_PER_INCH),
    }


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("balance.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        kind=lambda block: "Chart" if isinstance(block, Chart) else type(block).__name__,
        breakable=re.compile(r"(?<=[+(])(?=\w)").split,  # where a long agent name may wrap
        grid=grid,
        image=_image,
        version=VERSION,
        fold_above=_FOLD_ABOVE,
        preview_rows=_PREVIEW_ROWS,
        most_rows=_MOST_ROWS,
    )
    return environment.get_template("page.html.j2")
