"""Drawing a neural network and the values of its nodes."""
