import asyncio
from contextlib import suppress

from bzzz.tables.tasks import Tasks


def test_stopping_ends_a_task_that_misses_its_first_cancellation():
    async def deaf_once():
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    async def left_running():
        tasks = Tasks()
        tasks.spawn(deaf_once())
        await asyncio.sleep(0)
        await asyncio.wait([asyncio.create_task(tasks.stop())], timeout=60)
        return asyncio.all_tasks() - {asyncio.current_task()}

    assert not asyncio.run(left_running())
