"""The one language that `harden` knows: its functions, calls to try, and how to make them."""

NAME = "Python"
