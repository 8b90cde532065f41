# Build from the project's folder: docker build -f deploy/Dockerfile -t pitchnet-lobby .
FROM python:3.13-slim AS build
RUN python -m venv /opt/pitchnet
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY pitchnet pitchnet
COPY lobby_server lobby_server
COPY client client
RUN /opt/pitchnet/bin/pip install --no-cache-dir ".[club]"

FROM python:3.13-slim
COPY --from=build /opt/pitchnet /opt/pitchnet
RUN useradd --system --uid 999 --no-create-home pitchnet \
    && install -d -o pitchnet -m 0700 /data
ENV PATH=/opt/pitchnet/bin:$PATH
USER 999
WORKDIR /data
VOLUME /data
EXPOSE 7424
HEALTHCHECK --interval=30s --timeout=5s CMD ["python", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7424); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["pitchnet-lobby"]
