from support.homes import home  # noqa: F401
