"""A checkpoint on the Hugging Face Hub. Only headers, and the shards that hold a timed weight, are downloaded."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import EntryNotFoundError, NotASafetensorsRepoError

from bitmill.bench import checkpoint
from bitmill.bench.layers import BenchError, Model


@contextmanager
def _explained(repository: str) -> Iterator[None]:
    try:
        yield
    except BenchError:
        raise
    except NotASafetensorsRepoError as error:
        raise BenchError(
            f"{repository} has no {checkpoint.SINGLE_FILE} or index, and pickled weights are never read; "
            "pass another model, or its shapes with --shape N,K"
        ) from error
    except Exception as error:  # which HTTP library's errors these are depends on the client's version
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise BenchError(
            f"{repository} is not a local path, and fetching it from Hugging Face failed ({reason}); check the "
            "spelling and the network, and for a gated model run `hf auth login`"
        ) from error


def _open_remote(repository: str) -> Model:
    def download(file: str) -> Path:
        with _explained(repository):
            return Path(huggingface_hub.hf_hub_download(repository, file))

    with _explained(repository):
        metadata = huggingface_hub.get_safetensors_metadata(repository)
        config = {}
        with suppress(EntryNotFoundError):
            config = checkpoint.read_json(Path(huggingface_hub.hf_hub_download(repository, checkpoint.CONFIG_FILE)))
    checkpoint.reject_quantized_config(repository, config)
    tensors = {
        name: checkpoint.Tensor(tensor.dtype, tuple(tensor.shape), file)
        for file, header in metadata.files_metadata.items()
        for name, tensor in header.tensors.items()
    }
    return checkpoint.linear_layers(repository, config, tensors, download)


def open_hub(repository: str) -> Model:
    """A model that is complete in the local cache needs no network."""
    with suppress(BenchError, ValueError):
        for file in (checkpoint.INDEX_FILE, checkpoint.SINGLE_FILE):
            cached = huggingface_hub.try_to_load_from_cache(repository, file)
            if isinstance(cached, str):
                return checkpoint.open_local(Path(cached).parent, repository)
    return _open_remote(repository)
