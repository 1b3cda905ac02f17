FROM python:3.13-slim AS build
RUN python -m venv --without-pip /opt/blindpair
WORKDIR /source
# The libraries come first, so that a change to the source does not install them again.
COPY requirements-docker.txt ./
RUN pip --python /opt/blindpair install --no-cache-dir --only-binary :all: --requirement requirements-docker.txt
# The libraries' own tests are a fifth of their size.
RUN find /opt/blindpair -type d -name tests -prune -exec rm -r {} +
COPY . ./
RUN pip --python /opt/blindpair install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home blindpair && install --directory --owner blindpair --mode 700 /data
COPY --from=build /opt/blindpair /opt/blindpair
ENV PATH=/opt/blindpair/bin:$PATH BLINDPAIR_DATABASE_URL=sqlite:////data/blindpair.db PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s --timeout=10s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/api/health')"]
CMD ["blindpair", "serve", "--host", "0.0.0.0"]
