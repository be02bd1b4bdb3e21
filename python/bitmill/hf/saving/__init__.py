"""save_pretrained for a model on bitmill."""
