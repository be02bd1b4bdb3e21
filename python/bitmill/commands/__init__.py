"""The commands for routing: `bitmill tune`, `explain` and `routes`."""
