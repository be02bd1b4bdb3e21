"""`generate`, with each step after the prompt replayed from one CUDA graph.

method   takes the place of transformers' loop, if `survey` knows the model and `request` the call
decoder  runs ahead of the host, which reads the tokens a little later
step     one token for each sequence: the blocks, the head and the `choice`
graph    the captured step, and the memory that it keeps between calls
"""
