"""Drawing a `Snapshot` on a surface. The window and the saved pictures both use this."""
