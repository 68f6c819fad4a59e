"""A git repository whose verdicts are real, made in this process and with a cheap check."""

from holdsup.verdicts import verify
from support.histories import Past
from support.repos import Repo


class Shop(Past):
    def __init__(self, root):
        self.repo = Repo(root, {"holdsup.toml": "", "app.txt": "one\n", "uv.lock": "first\n"})
        super().__init__(root)

    def verify(self, command="true", message="Done."):
        return verify(message, command=command, cwd=self.repo.root)
