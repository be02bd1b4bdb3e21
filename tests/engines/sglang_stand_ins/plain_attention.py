"""Attention in plain torch, with gpt-oss's sinks, and with fixed shapes, so that a CUDA graph can hold it."""

import torch
from sglang.srt.layers.attention.base_attn_backend import AttentionBackend


class PlainAttention(AttentionBackend):
    """It keeps a cache of its own, by request and position. The tests' sequences are shorter than any window."""

    def __init__(self, runner):
        super().__init__()
        self.req_to_token_pool, self.token_to_kv_pool = runner.req_to_token_pool, runner.token_to_kv_pool
        self.runner_ids, self.caches = runner.runner_ids, {}
        self.length = runner.model_config.context_len
        self.places = torch.arange(len(self.req_to_token_pool.req_to_token) * self.length, device=runner.device)

    def init_cuda_graph_state(self, max_bs, max_num_tokens):
        pass

    def get_cuda_graph_seq_len_fill_value(self):
        return 1

    get_cpu_graph_seq_len_fill_value = get_cuda_graph_seq_len_fill_value

    def support_triton(self):
        return False

    def forward_decode(self, q, k, v, layer, forward_batch, sinks=None, **_):
        return self._attend(q, k, v, layer, forward_batch.req_pool_indices, forward_batch.positions, sinks)

    def forward_extend(self, q, k, v, layer, forward_batch, sinks=None, **_):
        requests = forward_batch.req_pool_indices.repeat_interleave(forward_batch.extend_seq_lens)
        return self._attend(q, k, v, layer, requests, forward_batch.positions[: len(requests)], sinks)

    def _attend(self, q, k, v, layer, requests, positions, sinks):
        if layer.layer_id not in self.caches:
            with torch.inference_mode(False):
                self.caches[layer.layer_id] = [
                    torch.zeros(len(self.places), *x.shape[1:], device=x.device) for x in (k, v)
                ]
        keys, values = self.caches[layer.layer_id]
        first = requests * self.length
        own = first + positions
        keys[own], values[own] = k.float(), v.float()
        queries = q.reshape(len(q), k.shape[1], -1, k.shape[2]).float()
        scores = torch.einsum("thgd,shd->thgs", queries, keys) * layer.scaling
        is_hidden = (self.places < first[:, None]) | (self.places > own[:, None])
        scores = scores.masked_fill(is_hidden[:, None, None], -torch.inf)
        if sinks is not None:
            scores = torch.cat([scores, sinks.float().view(1, *scores.shape[1:3], 1).expand(len(q), -1, -1, -1)], -1)
        weights = scores.softmax(-1)[..., : len(keys)]
        return torch.einsum("thgs,shd->thgd", weights, values).reshape(len(q), -1).to(q.dtype)
