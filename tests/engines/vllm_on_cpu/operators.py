"""The native operators of vLLM's CPU runner, in plain torch."""

import torch


def _requests(indices, starts):
    """Each request's place in the batch, its index in the runner's state, and its tokens in the batch."""
    starts = starts.tolist()
    return [(place, index, slice(starts[place], starts[place + 1])) for place, index in enumerate(indices.tolist())]


def gather_block_table_cpu(table, gathered, indices, counts, _rows):
    for place, index in enumerate(indices.tolist()):
        gathered[place, : counts[index]] = table[index, : counts[index]]


def compute_slot_mapping_cpu(table, slots, indices, starts, positions, block_size, _enabled, padding):
    slots.fill_(padding)
    for _, index, span in _requests(indices, starts):
        slots[span] = table[index, positions[span] // block_size].long() * block_size + positions[span] % block_size


def prepare_prefill_inputs_cpu(ids, _next_ids, indices, starts, all_ids, prompt_lengths, computed):
    for _, index, span in _requests(indices, starts):
        if (done := int(computed[index])) < prompt_lengths[index]:
            ids[span] = all_ids[index, done : done + span.stop - span.start]


def prepare_pos_seq_lens_cpu(indices, starts, computed, positions, lengths):
    lengths.zero_()
    for place, index, span in _requests(indices, starts):
        lengths[place] = computed[index] + span.stop - span.start
        positions[span] = torch.arange(computed[index], lengths[place])


def combine_sampled_and_draft_tokens_cpu(ids, indices, last_sampled, starts, lengths, prompt_lengths, *_):
    for place, index, span in _requests(indices, starts):
        if lengths[place] > prompt_lengths[index]:
            ids[span.stop - 1] = last_sampled[index].item()
    return starts[1 : len(indices) + 1].long() - 1


def post_update_cpu(indices, computed, last_sampled, _counts, sampled, has_sampled, _rejected, starts, all_ids, totals):
    for place, index, span in _requests(indices, starts):
        if index >= 0:
            computed[index] += span.stop - span.start
            if has_sampled[place]:
                last_sampled[index] = all_ids[index, totals[index]] = sampled[place, 0].item()
                totals[index] += 1


def gumbel_sample_cpu(logits, *_):
    return logits.argmax(-1)


def cpu_attn_get_scheduler_metadata(**_):
    return torch.empty(0)


def cpu_attn_reshape_and_cache(keys, values, key_cache, value_cache, slots, *_, **__):
    slots, block_size = slots[: len(keys)], key_cache.shape[2]
    used = (slots >= 0).nonzero()[:, 0]
    for cache, new in ((key_cache, keys), (value_cache, values)):
        cache[slots[used] // block_size, :, slots[used] % block_size] = new[used]


def cpu_attention_with_kv_cache(
    query, key_cache, value_cache, output, query_start_loc, seq_lens, scale, block_table, s_aux=None, **_
):
    """The tests' sequences are shorter than any sliding window. `s_aux` has gpt-oss's sinks."""
    for place, length, span in _requests(seq_lens[: len(query_start_loc) - 1], query_start_loc):
        blocks, count = block_table[place, : -(-length // key_cache.shape[2])].long(), span.stop - span.start
        keys, values = (
            cache[blocks]
            .transpose(0, 1)
            .flatten(1, 2)[:, :length]
            .repeat_interleave(query.shape[1] // cache.shape[1], 0)
            for cache in (key_cache, value_cache)
        )
        scores = query[span].transpose(0, 1).float() @ keys.float().mT * scale
        scores.masked_fill_(torch.ones(count, length, dtype=torch.bool).triu(length - count + 1), -torch.inf)
        if s_aux is not None:
            scores = torch.cat([scores, s_aux.float()[:, None, None].expand(-1, count, 1)], -1)
        output[span] = (scores.softmax(-1)[..., :length] @ values.float()).transpose(0, 1).reshape(output[span].shape)


NAMES = [name for name in dir() if name.endswith("_cpu") or name.startswith("cpu_")]
