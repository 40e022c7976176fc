"""Many runs, compared: tasks × arms × seeds, on this machine or on a cluster."""
