"""Event loops for code that has none. A plain call borrows one, and runs it on the caller's own thread."""

import asyncio
import atexit
import os
import selectors
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

# The loops that no call is using. Each keeps its connections open for the next.
IDLE: list[asyncio.AbstractEventLoop] = []


def wait_for(call: Coroutine[Any, Any, Result]) -> Result:
    try:
        loop = IDLE.pop()
    except IndexError:
        loop = new_loop()
    try:
        return run(loop, call)
    finally:
        IDLE.append(loop)


def on_idle_loops(make_call: Callable[[], Coroutine[Any, Any, object]]) -> None:
    for loop in take_idle():
        try:
            run(loop, make_call())
        finally:
            IDLE.append(loop)


def new_loop() -> asyncio.AbstractEventLoop:
    # Unlike epoll and kqueue, these keep nothing in the kernel that a forked child would share with its parent.
    return asyncio.SelectorEventLoop(getattr(selectors, "PollSelector", selectors.SelectSelector)())


def take_idle() -> list[asyncio.AbstractEventLoop]:
    loops = []
    try:
        while True:
            loops.append(IDLE.pop())
    except IndexError:
        return loops


def run(loop: asyncio.AbstractEventLoop, call: Coroutine[Any, Any, Result]) -> Result:
    if is_in_a_loop():
        # A thread runs one loop at a time, and this one has its own, as in a notebook.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: run(loop, call)).result()
    try:
        return loop.run_until_complete(call)
    finally:
        # After a deadline or an interrupt, no request is left to go out with some later call.
        if leftovers := asyncio.all_tasks(loop):
            for task in leftovers:
                task.cancel()
            loop.run_until_complete(asyncio.gather(*leftovers, return_exceptions=True))


def is_in_a_loop() -> bool:
    try:
        return bool(asyncio.get_running_loop())
    except RuntimeError:
        return False


@atexit.register
def close_idle() -> None:
    for loop in take_idle():
        run(loop, asyncio.sleep(0))
        run(loop, loop.shutdown_asyncgens())
        loop.close()


def abandon_idle() -> None:
    """Closes a forked child's copies of its parent's loops, without a word on their connections."""
    for loop in take_idle():
        loop.set_exception_handler(lambda *_: None)
        loop.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=abandon_idle)
