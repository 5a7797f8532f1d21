from tests.admin_pages import browse  # noqa: F401
