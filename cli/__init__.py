"""The `neatarena` command. Each module imports the library only when one of its commands runs."""
