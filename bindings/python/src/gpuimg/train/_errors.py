class TrainingError(Exception):
    """Something that the user can mend. The message says what and how."""
