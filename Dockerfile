FROM node:24-slim
ENV NODE_ENV=production DATA_DIR=/data
# Node 24 would let its young generation take 100 MB more in every process.
ENV NODE_OPTIONS=--max-semi-space-size=16
WORKDIR /app
COPY package.json package-lock.json ./
# Every native part comes prebuilt, so no dependency needs to run a script as root.
RUN npm ci --omit=dev --ignore-scripts && npm cache clean --force
COPY bin bin
COPY drizzle drizzle
COPY evals/cases evals/cases
COPY evals/checks evals/checks
COPY src src
# The first run compiles the sources.
# COPY keeps the modes of the clone, which a strict umask leaves unreadable to other users.
RUN node bin/otklik.js --version \
  && chmod -R a+rX package.json bin drizzle evals src node_modules/.cache \
  && ln -s /app/bin/otklik.js /usr/local/bin/otklik \
  && install -d -o node -g node -m 700 /data
USER node
VOLUME /data
CMD ["otklik", "start"]
