"""Where checks run: in the project itself, or in a copy of a snapshot, confined as asked."""

from .confinement import Abilities, AgentSandbox, Confinement, abilities, require
from .copies import copy_of
from .processes import Finished
from .workspace import Workspace, in_place

__all__ = [
    "Abilities",
    "AgentSandbox",
    "Confinement",
    "Finished",
    "Workspace",
    "abilities",
    "copy_of",
    "in_place",
    "require",
]
