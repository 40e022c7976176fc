"""Drawing a task that is a table of examples, such as XOR."""
