"""Write docs/commands.md from the commands' own help. Run it after changing one: python docs/commands.py"""

from pathlib import Path

import click

from balance.cli.commands import SECTIONS, group
from balance.cli.options import OPTIONS

PAGE = Path(__file__).with_suffix(".md")


def _row(option: click.Option, context: click.Context) -> str:
    flags, text = (cell.replace("|", "\\|") for cell in option.get_help_record(context))
    return f"| `{flags}` | {text} |"


def _section(command: click.Command, context: click.Context, shared: set[str]) -> list[str]:
    if isinstance(command, click.Group):
        inner = [(sub, click.Context(sub, context, name)) for name, sub in command.commands.items()]
        return [line for sub, sub_context in inner for line in _section(sub, sub_context, shared)]
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    own = [_row(option, context) for option in options if _row(option, context) not in shared]
    taken = [f"`{option.opts[0]}`" for option in options if _row(option, context) in shared]
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)[1:]])
    about = "\n".join(line.strip() for line in (command.help or "").replace("\b\n", "").strip().splitlines())
    table = ["| option | meaning |", "| --- | --- |", *own, ""] if own else []
    return [f"### `{usage}`", "", about, "", *table, *([f"Shared options: {', '.join(taken)}.", ""] if taken else [])]


def page() -> str:
    root = click.Context(group, info_name="balance")
    shared = [_row(click.command()(add(lambda: None)).params[0], root) for add in OPTIONS.values()]
    lines = [
        "# Commands",
        "",
        "Generated from `balance --help` by `docs/commands.py`. The [shared options](#shared-options) come last.",
        "",
    ]
    for heading, names in SECTIONS.items():
        lines += [f"## {heading}", ""]
        for name in names:
            command = group.get_command(root, name)
            lines += _section(command, click.Context(command, root, name), set(shared))
    lines += ["## Shared options", "", "| option | meaning |", "| --- | --- |", *shared, ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
