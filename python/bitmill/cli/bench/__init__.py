"""`bitmill bench`: packs linear layers, checks their products and times them."""
