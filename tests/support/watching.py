"""The real `watch` app under Textual's Pilot, read as a person would read it."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from holdsup.tui.watch.app import WatchApp

WIDE, NARROW = (160, 50), (80, 24)


def piloted(test):
    """Run an async test without a pytest plug-in."""

    @functools.wraps(test)
    def run(*args, **fixtures):
        asyncio.run(test(*args, **fixtures))

    return run


class Viewer:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    async def sees(self, *texts, without=()):
        """Wait until the screen holds all of `texts` and none of `without`, and return it."""
        deadline = time.monotonic() + 60
        while True:
            screen = "\n".join(self.lines)
            if all(text in screen for text in texts) and not any(t in screen for t in without):
                return screen
            assert self.app.is_running and time.monotonic() < deadline, screen
            await asyncio.sleep(0.05)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def click(self, text, times=1):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text) + 1, y), times=times)


@asynccontextmanager
async def watching(sources, size=NARROW, **options):
    async with WatchApp(sources, **options).run_test(size=size, notifications=True) as pilot:
        yield Viewer(pilot)
