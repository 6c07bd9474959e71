"""Reports: describe a result as a `Page`, then render it. This package knows no game or study."""

from balance.report.as_csv import csv_cell as csv_cell, csv_text as csv_text
from balance.report.as_html import html as html
from balance.report.as_junit import JUnitCase as JUnitCase, junit as junit
from balance.report.as_markdown import markdown as markdown
from balance.report.as_terminal import terminal as terminal
from balance.report.charts import figure as figure
from balance.report.document import *  # noqa: F403 - every part of a page is public
from balance.report.wording import number as number, odds as odds, percent as percent, points as points
