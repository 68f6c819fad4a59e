"""The conversation under the hooks that `holdsup install` sets up.

Each hook is a new process. The state is kept in a file, and checks run in a process of their own.
"""
