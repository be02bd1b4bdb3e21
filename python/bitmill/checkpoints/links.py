"""Keeps the files that an index or an ONNX model names within the checkpoint, wherever their links lead."""

import os
from pathlib import Path


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it raises for no loop of links


def stays_within(path: Path, referrer: Path) -> bool:
    """Whether a file that `referrer` names really lies in its folder, by its own target, or in the Hub's cache."""
    folder = real_path(referrer.parent)
    roots = [folder, real_path(referrer).parent]
    for snapshots in folder.parents:
        repository = snapshots.parent
        if snapshots.name == "snapshots" and repository.name.startswith("models--"):
            # The cache keeps blobs for each repository, and some for all.
            roots += [real_path(repository / "blobs"), real_path(repository.parent / "blobs")]
    return any(map(real_path(path).is_relative_to, roots))
