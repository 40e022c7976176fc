"""Drawing the charts of a run, a bout and a tournament."""
