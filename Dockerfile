FROM node:24-slim
ENV NODE_ENV=production DATA_DIR=/data
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev && npm cache clean --force
COPY bin bin
COPY drizzle drizzle
COPY evals/cases evals/cases
COPY evals/checks evals/checks
COPY src src
RUN ln -s /app/bin/otklik.js /usr/local/bin/otklik && install -d -o node -g node -m 700 /data
USER node
VOLUME /data
CMD ["otklik", "start"]
