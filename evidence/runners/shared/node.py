"""What the runners of Node have in common."""

CONFIG_FILE = r"[.-](?:conf|config|setup|workspace)\..*"  # what follows the runner's name
