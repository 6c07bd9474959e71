"""The `balance` command: parse the arguments, call one study, and show its result."""

from balance.cli.app import main

__all__ = ["main"]
