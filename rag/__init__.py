"""Documents, their processing, search and answers."""
