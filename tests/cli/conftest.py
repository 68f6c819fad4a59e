from support.audits import audit  # noqa: F401
from support.homes import home  # noqa: F401
