"""Prometheus metrics, on a port of their own. They are read from the tally only when asked for."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.server import listen


class _LobbyCollector(Collector):
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def collect(self) -> Iterator[Metric]:
        lobby, tally = self._lobby, self._lobby.tally
        yield GaugeMetricFamily("pitchnet_connections", "Open connections", len(lobby.peers))
        yield GaugeMetricFamily("pitchnet_rooms", "Rooms in use", len(lobby.rooms.by_code))
        yield GaugeMetricFamily(
            "pitchnet_hall_players", "Keys in the hall", len(lobby.hall.visitors)
        )
        yield CounterMetricFamily("pitchnet_frames", "Frames delivered by rooms", tally.frames)
        yield CounterMetricFamily("pitchnet_payload_bytes", "Bytes in those", tally.payload_bytes)
        for name, about, label, counts in (
            ("pitchnet_refusals", "Connections refused or cut off", "reason", tally.refusals),
            ("pitchnet_uploads", "Records sent to the ladder", "outcome", tally.uploads),
        ):
            family = CounterMetricFamily(name, about, labels=[label])
            for value, count in dict(counts).items():  # A copy, since this runs in a thread.
                family.add_metric([str(value)], count)
            yield family


@contextmanager
def serving_metrics(lobby: Lobby) -> Iterator[None]:
    registry = CollectorRegistry()
    registry.register(_LobbyCollector(lobby))
    ProcessCollector(registry=registry)
    port = lobby.settings.metrics_port
    with listen(lobby.settings.metrics_bind, port, "--metrics-port") as trial:
        address = trial.getsockname()[0]  # `listen` has the sentences for what can go wrong.
    server, _ = start_http_server(port, address, registry)
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
