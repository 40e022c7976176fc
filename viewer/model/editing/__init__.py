"""The changes that a user can make to a bout, a brain or a task."""
