"""Sessions without the wrapper, kept by the hooks that `holdsup install` sets up.

Each hook is a new process. `hook.py` takes the call, and `conversation.py` plays it.
"""
