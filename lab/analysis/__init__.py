"""What is done with finished champions: scoring, refining and tournaments."""
