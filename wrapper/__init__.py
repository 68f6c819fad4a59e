"""Everything that talks to an agent.

`wrap` is two processes. The relay (`relay/`) only moves bytes between the user and the agent.
The observer (`observer.py`) gets a copy of the output, finds the turns and has them checked.
"""

__all__: list[str] = []
