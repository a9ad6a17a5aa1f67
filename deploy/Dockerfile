FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --features mysql --path . --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libmariadb3 redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data potluck
COPY --from=build /usr/local/bin/potluck /usr/local/bin/
USER potluck
ENV POTLUCK_BIND=0.0.0.0:8080 POTLUCK_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["potluck"]
CMD ["serve"]
