import asyncio
import os

import pytest

from brain import InputError
from game.browser.driver import dino_page
from game.browser.finding import find_browser


@pytest.fixture(scope="session")
def browser():
    try:
        return find_browser()
    except InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture
def on_page(browser):
    async def run(visit, lockstep):
        async with dino_page(browser, headless=True, lockstep=lockstep) as page:
            await visit(page)

    return lambda visit, lockstep=False: asyncio.run(run(visit, lockstep))
