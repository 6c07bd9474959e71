"""The result of `verify`. There is one only if every check passed."""

from balance.report import Column, Page, Section, Table
from balance.results.base import Result


class Verification(Result):
    study = "verify"
    tables = ("checks",)

    def page(self) -> Page:
        data = self._data
        rows = [
            [row["check"], f"{row['times']:,}" if row["times"] else "never arose", row["holds"]]
            for row in data["checks"]
        ]
        table = Table([Column("check"), Column("times"), Column("what held")], rows)
        return Page(
            f"Verifying {data['game']}",
            f"No fault was found in {data['games']:,} games of {data['game']}, under {data['rule_sets']:,} "
            f"set{'s' * (data['rule_sets'] != 1)} of rules. "
            "These are spot checks, and none compares it with its rulebook.",
            [Section("Checks", "", [table])],
            self.about["command"],
            data["notes"],
        )
