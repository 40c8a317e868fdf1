"""Run a notebook, restart its kernel, run it again and save it, all with this Python."""

import asyncio
import sys

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient


async def run_all(notebook, kernel):
    client = NotebookClient(notebook, km=kernel, timeout=600)
    client.widget_registry.clear()  # its stand-in for a browser can stall: see tools/book/kernel.py
    await client.async_execute()
    client.kc.stop_channels()  # or it would shut out the next client, which has the same identity


async def run_twice(notebook):
    this_python = KernelSpecManager(kernel_dirs=[])
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=this_python)
    await kernel.start_kernel()
    try:
        await run_all(notebook, kernel)
        await kernel.restart_kernel()
        await run_all(notebook, kernel)
    finally:
        await kernel.shutdown_kernel(now=True)


if __name__ == "__main__":
    notebook = nbformat.read(sys.argv[1], 4)
    asyncio.run(run_twice(notebook))
    nbformat.write(notebook, sys.argv[1])
