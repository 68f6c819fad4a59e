"""Programs that check nothing themselves, and run the tools that do."""
