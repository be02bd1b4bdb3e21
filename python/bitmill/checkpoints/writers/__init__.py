"""Standard checkpoints from packed weights. No writer rounds a value: it holds a layer exactly, or says why not."""
