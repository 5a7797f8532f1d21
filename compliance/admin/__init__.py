"""The admin pages of audits. `urls.py` lists them."""
