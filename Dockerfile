# Untested: it has never been built. See docs/deploying.md.
FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local /usr/local
WORKDIR /cauce
COPY . .
RUN cargo xtask build edge media www && npm prune --omit=dev

FROM node
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/* && install -d -o node /data
WORKDIR /cauce
COPY --from=build /cauce/package.json ./
COPY --from=build /cauce/node_modules node_modules
COPY --from=build /cauce/server server
COPY --from=build /cauce/dist dist
USER node
VOLUME /data
EXPOSE 8787
HEALTHCHECK CMD node -e "fetch('http://127.0.0.1:8787/health').then((r) => process.exit(+!r.ok))"
ENTRYPOINT ["node", "server/main.js", "--host", "0.0.0.0", "--data", "/data"]
