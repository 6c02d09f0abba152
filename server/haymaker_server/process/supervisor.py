"""Runs `--workers`: several nodes on one machine, which share a listening socket and a parent.

Each worker has a pipe to the parent. It sends its metrics up, and gets all the workers' back.
The parent closes the pipe to stop it, so a parent that is killed stops its workers too.
"""

import logging
import multiprocessing
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from haymaker_server.application.service import Service, running
from haymaker_server.config import Config
from haymaker_server.live.metrics import Sample
from haymaker_server.process import web_server
from haymaker_server.process.log_setup import LogSettings
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import StoreUnavailable, StoreUnusable

__all__ = ["Supervisor", "WorkersFailed"]

log = logging.getLogger("haymaker")

_REPORT_SECONDS = 1
_POLL_SECONDS = 0.1
# A worker that cannot start, as when the store is down, is not started again at full speed.
_REST_SECONDS = 1
_EXIT_SECONDS = 2 * web_server.DRAIN_SECONDS + 5


class WorkersFailed(Exception):
    """A worker ended before they had all begun to serve."""


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    started: float


class Supervisor:
    def __init__(self, config: Config, log_settings: LogSettings, listener: socket.socket) -> None:
        self._arguments = (config, log_settings, listener)
        self.began = False
        self._listener = listener
        self._workers: dict[int, _Worker] = {}
        self._samples: dict[int, Sample] = {}

    def run(self, size: int, stop: threading.Event, ready: Callable[[], None]) -> None:
        try:
            for number in range(size):
                self._start(number)
            while not stop.is_set():
                self._exchange_samples()
                if not self.began and len(self._samples) == size:
                    self.began = True
                    ready()
                for number, worker in self._workers.items():
                    if worker.process.is_alive() or stop.is_set():
                        continue
                    if not self.began:
                        raise WorkersFailed(f"worker {number} could not start")
                    if time.monotonic() - worker.started > _REST_SECONDS:
                        self._replace(number)
        finally:
            self._stop_workers()

    def _start(self, number: int) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_work, args=(*self._arguments, number, theirs))
            process.start()
        self._workers[number] = _Worker(process, ours, time.monotonic())
        log.info("Started a worker as process %s", process.pid, extra={"worker": number})

    def _replace(self, number: int) -> None:
        worker = self._workers[number]
        message = "A worker ended with status %s; starting another"
        log.warning(message, worker.process.exitcode, extra={"worker": number})
        worker.pipe.close()
        worker.process.close()
        self._samples.pop(number, None)
        self._start(number)

    def _exchange_samples(self) -> None:
        pipes = {
            worker.pipe: number
            for number, worker in self._workers.items()
            if not worker.pipe.closed
        }
        waiting = wait(list(pipes), _POLL_SECONDS)
        for pipe, number in pipes.items():
            if pipe in waiting:
                try:
                    self._samples[number] = pipe.recv()
                    pipe.send(self._samples)
                except (EOFError, OSError):
                    pipe.close()

    def _stop_workers(self) -> None:
        # While anyone holds the socket, new connections would wait on it rather than go elsewhere.
        self._listener.close()
        for worker in self._workers.values():
            worker.pipe.close()
        deadline = time.monotonic() + _EXIT_SECONDS
        for worker in self._workers.values():
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()
            worker.process.join()


def _work(
    config: Config,
    log_settings: LogSettings,
    listener: socket.socket,
    number: int,
    pipe: Connection,
) -> None:
    stop = web_server.stop_on_signals()
    log_settings.open(config.secrets)
    try:
        web_server.run(_serve(config, listener, number, pipe, stop))
    except (StoreUnusable, StoreUnavailable) as error:
        log.error("A worker cannot use the store: %s", error, extra={"worker": number})
        sys.exit(1)


async def _serve(
    config: Config, listener: socket.socket, number: int, pipe: Connection, stop: threading.Event
) -> None:
    store = await open_store(config.store, config.data, replicas=config.replicas)
    try:
        async with running(config, store) as service:
            service.metrics.worker = number
            server = web_server.WebServer(service, stop)
            web_server.tune_gc()
            threading.Thread(target=_report, args=(service, pipe, stop), daemon=True).start()
            await server.serve_on(listener)
    finally:
        await store.close()


def _report(service: Service, pipe: Connection, stop: threading.Event) -> None:
    with suppress(EOFError, OSError):
        while True:
            pipe.send(service.sample())
            service.metrics.of_other_workers = pipe.recv()
            # Nothing more comes unasked, so this only ends early when the pipe has closed.
            pipe.poll(_REPORT_SECONDS)
    stop.set()
