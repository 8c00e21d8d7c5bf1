class LaunchError(Exception):
    """Something the person at the terminal can put right. The message says what, and how."""
