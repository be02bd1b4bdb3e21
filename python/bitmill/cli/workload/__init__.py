"""The products that a model runs, for `bitmill bench`, `tune` and `explain`.

A checkpoint, a config.json or a preset gives a `Model`: matrices as they are stored. `select` then cuts them for a
rank, joins them and gives them formats.
"""
