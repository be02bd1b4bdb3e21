"""Tells a checkpoint's ordinary layers from its output layer, routers, towers and draft layers."""

import re
from dataclasses import replace

from bitmill.cli.workload import facts
from bitmill.cli.workload.model import DRAFT, HEAD, ROUTER, TOWER, Matrix

_HEAD = re.compile(r"([a-z_]+\.)*(lm_head|embed_out|output_layer|output|head|proj_out)|.*/lm_head/.*")
_ROUTER = re.compile(r"(.*?\.)(gate|router|shared_expert_gate)(\.\w+)?")
_TOWER = re.compile(r"(^|\.)((embed_)?(vision|audio)|visual|(multi_modal|mm)_projector|connector\.|mlp1\.)")
_DRAFT = re.compile(r"(^|\.)mtp(_\w+)?\.")
_BLOCK = re.compile(r"(^|\.)layers\.(\d{1,9})\.")
_DRAFT_COUNTS = ("num_nextn_predict_layers", "num_mtp_layers", "num_mtp_modules")


def with_roles(matrices: list[Matrix], config: facts.Config) -> list[Matrix]:
    """`config` is the language model's."""
    experts = {matrix.name for matrix in matrices if matrix.experts}
    around_experts = {name[: dot.end()] for name in experts for dot in re.finditer(r"\.", name)}
    has_towers = bool(facts.towers(config)) and not all(_TOWER.search(matrix.name) for matrix in matrices)
    # DeepSeek and GLM store their draft layers as further blocks.
    blocks = facts.size(config, "num_hidden_layers") if facts.size(config, *_DRAFT_COUNTS) else None

    def role_of(matrix: Matrix) -> str | None:
        name = matrix.name
        if has_towers and _TOWER.search(name):
            return TOWER
        if _DRAFT.search(name) or (blocks and (block := _BLOCK.search(name)) and int(block[2]) >= blocks):
            return DRAFT
        if not matrix.experts and (router := _ROUTER.fullmatch(name)) and router[1] in around_experts:
            return ROUTER
        if ".indexer." in name and matrix.module == "weights_proj":  # it picks keys as a router picks experts
            return ROUTER
        return HEAD if _HEAD.fullmatch(name) else None

    return [replace(matrix, role=role) if (role := role_of(matrix)) else matrix for matrix in matrices]
