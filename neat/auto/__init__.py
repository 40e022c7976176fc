"""The default search, which adapts itself to the units of the inputs, the noise in fitness, and the size needed."""
