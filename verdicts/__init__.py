"""Set what an agent said against what is true."""

from .one_shot import verify

__all__ = ["verify"]
