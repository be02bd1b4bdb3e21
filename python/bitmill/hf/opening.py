"""Opens the files that transformers would read for a path or an id."""

from dataclasses import replace

from bitmill._arguments import FilePath
from bitmill.checkpoints import Checkpoint, CheckpointError
from bitmill.checkpoints.folder import ADAPTER_CONFIG, has_model, named, read_json
from bitmill.checkpoints.labels import read_config
from bitmill.checkpoints.source import HubOptions, Source, locate


def open_model(path: FilePath, options: HubOptions) -> Checkpoint:
    """For an adapter alone, this is its base model, with the adapter's files as if they lay beside it."""
    found = locate(path, options)
    adapter = named(found.folder, ADAPTER_CONFIG)
    if adapter is None or found.entry is not None or has_model(found.folder):
        return _at_named_weights(found).read()
    settings = read_json(found.folder.open(adapter))
    name, revision = settings.get("base_model_name_or_path"), settings.get("revision")
    mend = "pass the base model, and then call its load_adapter()"
    if not (name and isinstance(name, str) and isinstance(revision, str | None)):
        raise CheckpointError(f"{found.name} holds only an adapter, and its {adapter} names no base model; {mend}")
    try:
        base = locate(name, replace(options, revision=revision))
    except CheckpointError as error:
        raise CheckpointError(f"{found.name} is an adapter for {name}, which is not there ({error}); {mend}") from None
    if named(base.folder, ADAPTER_CONFIG):
        raise CheckpointError(f"{found.name} is an adapter for {name}, which has an adapter of its own; {mend}")
    checkpoint = _at_named_weights(base).read()
    checkpoint._fetch = lambda file: (found if file.startswith("adapter_") else base).file(file)
    return checkpoint


def _at_named_weights(found: Source) -> Source:
    """config.json may name the file of weights, and transformers then reads no other."""
    file = read_config(found.folder)["transformers_weights"]
    if found.entry is not None or file.value is None:
        return found
    if file.value not in list(found.folder.names):
        raise file.fault(", and there is no such file beside it; mend or remove that setting")
    return replace(found, entry=file.value)
