"""What an agent's edit leaves open goes wherever the edit goes: to any session, branch or worktree.

`footprints` knows an edit again in any tree, and `stored` is the repository's list of such edits.
Before a verdict, `bringing` gives the request those that its source holds. After it, `keeping`
brings the list up to date.
"""
