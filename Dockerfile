ARG BUILD_IMAGE=rust:1.95-slim-bookworm

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY . .
# Naming the target keeps crt-static away from the procedural macros, which cannot be static.
RUN target="$(rustc --print host-tuple)" \
 && RUSTFLAGS='-C target-feature=+crt-static' cargo build --profile dist --locked --target "$target" \
 && install -D "target/$target/dist/gridway" /image/gridway \
 && install -D -m 644 -t /image/licenses LICENSE-APACHE LICENSE-MIT \
 && install -d /empty

FROM scratch
LABEL org.opencontainers.image.title="gridway" \
      org.opencontainers.image.description="An HTTP pathfinding service for game servers" \
      org.opencontainers.image.licenses="MIT OR Apache-2.0"
COPY --from=build /image /
COPY --from=build --chown=65532:65532 /empty /data
USER 65532:65532
# The default store, gridway.db, lies in the working folder.
WORKDIR /data
VOLUME /data
ENV GRIDWAY_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["/gridway", "healthcheck"]
ENTRYPOINT ["/gridway"]
