"""The `bitmill` command, whose entry is `main`. The rest of the package imports nothing from here."""
