"""The admin site: its home page, users, login and security policy."""
