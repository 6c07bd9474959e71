"""One module per command, each with a click command named `command`. They import their study late."""
