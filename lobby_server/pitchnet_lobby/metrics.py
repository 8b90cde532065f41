"""Serves a lobby's Prometheus metrics, on a port of their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.server import listen


class _LobbyCollector(Collector):
    """Reads the lobby's counters each time that Prometheus asks."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def collect(self) -> Iterator[Metric]:
        lobby = self._lobby
        stats = lobby.stats
        yield GaugeMetricFamily("pitchnet_connections", "Open connections", len(lobby.peers))
        yield GaugeMetricFamily("pitchnet_rooms", "Rooms in use", len(lobby.rooms.by_code))
        yield GaugeMetricFamily(
            "pitchnet_hall_players", "Keys in the hall", len(lobby.hall.visitors)
        )
        yield CounterMetricFamily("pitchnet_frames", "Frames delivered by rooms", stats.frames)
        yield CounterMetricFamily("pitchnet_payload_bytes", "Bytes in those", stats.payload_bytes)
        for name, about, label, counts in (
            ("pitchnet_refusals", "Connections refused or cut off", "reason", stats.refusals),
            ("pitchnet_uploads", "Records sent to the ladder", "outcome", stats.uploads),
        ):
            family = CounterMetricFamily(name, about, labels=[label])
            for value, count in dict(counts).items():  # A copy, since this runs in a thread.
                family.add_metric([str(value)], count)
            yield family


@contextmanager
def serving_metrics(lobby: Lobby) -> Iterator[None]:
    """Serve the metrics from a thread, on the setting `metrics_port`, until the block ends."""
    registry = CollectorRegistry()
    registry.register(_LobbyCollector(lobby))
    ProcessCollector(registry=registry)
    port = lobby.settings.metrics_port
    # Try the port first, since `listen` explains a failure in words that a user can act on.
    with listen(lobby.settings.metrics_bind, port, "--metrics-port") as trial:
        address = trial.getsockname()[0]
    server, _ = start_http_server(port, address, registry)
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
